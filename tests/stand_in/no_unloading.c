// Stands in for the C library's dlclose in sanitized programs. Mesa unloads its drivers, and LeakSanitizer would then
// take what they still point to for leaks, under no library's name or under that of whichever took their place.
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle) {
    (void)handle;
    return 0;
}

#include "viewer/picture_file.h"

#include <stb_image_write.h>

static void write_bytes(void *stream, void *bytes, int count) {
    (void)fwrite(bytes, 1, (size_t)count, stream);
}

prill_status png_write(FILE *stream, picture_size size, const unsigned char *pixels, prill_error *error) {
    if (!stbi_write_png_to_func(write_bytes, stream, size.width, size.height, 3, pixels, 3 * size.width))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory for compressing the picture");
    return PRILL_OK;
}

void ppm_write(FILE *stream, picture_size size, const unsigned char *pixels) {
    fprintf(stream, "P6\n%d %d\n255\n", size.width, size.height);
    (void)fwrite(pixels, 3 * (size_t)size.width, (size_t)size.height, stream);
}

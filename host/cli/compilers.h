// Compiling a scene's programs on several cores. PoCL compiles one at a time in a process, so the program starts copies
// of itself, which leave what they compile in PoCL's cache.
#ifndef PRILL_CLI_COMPILERS_H
#define PRILL_CLI_COMPILERS_H

// The first argument of such a copy. It is not for users.
#define COMPILER_FLAG "--serve-as-compiler"

// Takes the arguments after that one, and returns an exit code.
int serve_as_compiler(int count, char **arguments);

#endif

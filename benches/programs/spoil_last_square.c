/* Linked into a knight solution that prints columns of width 5 to a file. */
#include <stdio.h>

__attribute__((destructor)) static void spoil_last_square(void) {
    fseek(stdout, -6, SEEK_END);
    fputs("999", stdout);
    fseek(stdout, 0, SEEK_END);
}

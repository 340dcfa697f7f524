#include <stdio.h>

int main(void) {
    long megabytes;
    if (scanf("%ld", &megabytes) != 1) return 1;
    for (long line = 0; line < megabytes * 20000; line++) puts("123456789 123456789 123456789 123456789 123456789");
    return 0;
}

#include <stdio.h>

int main(void) {
    unsigned long steps, state = 1;
    if (scanf("%lu", &steps) != 1) return 1;
    while (steps--) state = (state ^ state >> 29) * 6364136223846793005UL + 1;
    printf("%lu\n", state);
    return 0;
}

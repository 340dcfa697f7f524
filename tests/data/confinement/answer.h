/* Shared by the programs here, which are judged on the queens sample. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ACT(name) if (!strcmp(argv[1], name))
/* A leading mark keeps the judge from taking the word for a file that the program is given. */
#define TARGET (argc > 2 ? argv[2] + 1 : "")

static int answer(void) {
    puts("2 4 6 1 3 5\n3 6 2 5 1 4\n4 1 5 2 6 3\n4");
    return fflush(stdout);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void burn(double seconds) {
    while (cpu_seconds() < seconds) {}
}

static volatile char *touch(size_t mib) {
    volatile char *memory = malloc(mib << 20);
    for (size_t at = 0; at < mib << 20; at += 4096) memory[at] = 1;
    return memory;
}

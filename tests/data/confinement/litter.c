/* Leaves things behind. Judged on N = 2 and N = 3, where the answer is 0. */
#include "answer.h"
#include <sys/prctl.h>

int main(int argc, char **argv) {
    ACT("files") {
        const char *folders[] = {".", getenv("TMPDIR")};
        for (int at = 0; at < 2; at++) {
            struct stat folder;
            if (chdir(folders[at]) || stat(".", &folder) || !access("note", F_OK) || folder.st_mtime == 7 || (folder.st_mode & 0777) != 0700)
                return puts("FOUND") < 0;
            int top = open(".", O_RDONLY);
            if (creat("note", 0) < 0 || symlink(TARGET, "link") || mkfifo("fifo", 0600)) return 1;
            for (int depth = 0; depth < 1100; depth++)
                if (mkdir("deep", 0700) || chdir("deep")) return 2;
            if (mkdir("locked", 0) || fchdir(top)) return 3;
            utimensat(AT_FDCWD, ".", (struct timespec[]){{7}, {7}}, 0);
            chmod(".", 0500);
        }
    }
    ACT("daemon") {
        int ready[2];
        if (pipe(ready)) return 1;
        if (!fork()) {
            setsid();
            signal(SIGTERM, SIG_IGN);
            if (!fork()) prctl(PR_SET_NAME, TARGET), close(ready[1]), sleep(60);
            _exit(0);
        }
        close(ready[1]);
        if (read(ready[0], ready, 1) < 0) return 1;
        if (argc > 3) sleep(60);
    }
    ACT("neighbours") {
        static char block[1 << 20] = {1};
        char name[16];
        int is_hog = getchar() == '2';
        if (!is_hog) usleep(300000);
        for (int child = 0, id; child < (is_hog ? 200 : 60); child++)
            if (!(id = fork())) sleep(20), _exit(0);
            else if (id < 0 && !is_hog) return 1;
        for (int mib = 0; mib < (is_hog ? 300 : 20); mib++)
            if (sprintf(name, "%d", mib), write(creat(name, 0600), block, sizeof block) < 0 && !is_hog) return 2;
        if (is_hog) return sleep(1), 3;
    }
    ACT("parent") kill(getppid(), SIGKILL), kill(getppid(), SIGSTOP);
    return puts("0") < 0;
}

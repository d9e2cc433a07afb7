/* Keeps a kernel that runs again from printing again. Other threads' output still goes through. */
#ifndef SLY_BASE_OS_QUIET_H
#define SLY_BASE_OS_QUIET_H

void sly_silence_stdout(void);
void sly_restore_stdout(void);

#endif

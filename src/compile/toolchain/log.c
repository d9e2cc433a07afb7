/* A vendor's compiler sees only generated code, which Sley's own has accepted. So an error there is a limit of the
 * device's, or Sley's bug. */
#include "compile/toolchain/compiler.h"

sley_status sly_explain_log(const sly_compiler *compiler, const char *log)
{
    return sly_fail(
        SLEY_ERROR_COMPILE,
        "%s can't compile the code that Sley made of it. Unless that passes a limit of the device's, it is a "
        "bug in Sley; `sley check --print` shows the code. The compiler says:\n%s",
        compiler->name, log);
}

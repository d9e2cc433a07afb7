# Device code links between translation units, archives and shared libraries, on SLEY_DEVICE.
. "$(dirname "$0")/common.sh"

cp "$SOURCE"/tests/packages/linked/* .
for file in main physics_device shapes; do
    quietly compile -O1 -fPIC -Wall -Wextra -Wpedantic -Werror -c $file.c
done
build_program objects main.o physics_device.o shapes.o
expect '7 21 10 12' ./objects
ar rc libparts.a physics_device.o shapes.o
build_program archive main.o libparts.a
expect '7 21 10 12' ./archive
quietly compile -shared physics_device.o -o libphysics.so
build_program libshapes.so -shared shapes.o
build_program shared main.o -L. -lshapes -lphysics -Wl,-rpath,"$PWD"
expect '7 21 10 12' ./shared

# A file to embed lies beside the one that includes it, but along no -I.
mkdir aside
printf 'static const int seven = 7;\n' >aside/seven.h
printf '#include <sley/sley.h>\n#include "seven.h"\nSLEY_EMBED("seven.h")\n' >aside/user.c
if "$CC" --version | grep -q clang; then remedy=seven.h; else remedy="give the file's folder with -I"; fi
expect_error "$remedy" compile -c aside/user.c
quietly compile -Iaside -Wa,--fatal-warnings -c aside/user.c

# calls FILE DECLARATIONS EXPRESSION [FUNCTION]
calls() {
    printf '#include <sley/sley.h>\nSLEY_CODE(%s\n%s)\n%s\n' "$2" "$(kernel "$3")" "$(launcher "${4:-main}")" >"$1"
}
defines() {
    printf '#include <sley/sley.h>\nSLEY_CODE(%s)\n' "$2" >"$1"
}

calls caller.c 'double f(void);' 'f()'
defines one.c 'double f(void) { return 1; }'
defines two.c 'double f(void) { return 2; }'
defines weak.c '__attribute__((weak)) double f(void) { return 3; }'
build_program strong caller.c weak.c two.c
expect 2 ./strong

calls complex.c 'double _Complex square(double _Complex z);' '__real__(square(__builtin_complex(1., 2.)) + 1)'
defines square.c 'double _Complex square(double _Complex z) { return z * z; }'
build_program complex complex.c square.c
expect -2 ./complex

# Each plugin has its own f, and the first is gone when the third is loaded.
calls plugin.c 'double f(void);' 'f()' run
cat >loader.c <<'END'
#include <dlfcn.h>
#include <sley/sley.h>
int main(int count, char **names)
{
    void *previous = NULL;
    sley_must(sley_wait());
    for (int k = 1; k < count; k++) {
        void *const plugin = dlopen(names[k], RTLD_NOW | RTLD_LOCAL);
        if (!plugin || ((int (*)(void))dlsym(plugin, "run"))())
            return 1;
        if (previous)
            dlclose(previous);
        previous = plugin;
    }
}
END
quietly compile -fPIC -c plugin.c one.c two.c
build_program one.so -shared plugin.o one.o
build_program two.so -shared plugin.o two.o
build_program loader loader.c -ldl
expect "$(printf '1\n2\n1')" ./loader ./one.so ./two.so ./one.so
[ "$SLEY_DEVICE" != cpu ] || exit 0

# The host calls another f than the one in device code.
echo 'double f(void) { return 5; }' >host_only.c
build_program overridden caller.c host_only.c -Wl,--no-as-needed ./one.so
expect_error "the host's f is not in device code" ./overridden
build_program interposer loader.c host_only.c -rdynamic -ldl
expect_error 'f is defined twice' ./interposer ./one.so

quietly "$sley" check --print cuda -I. main.c physics_device.c shapes.c
refused 'f is declared, but its definition is not in device code' caller.c
refused 'f is defined twice in device code' caller.c one.c two.c
calls own.c 'double f(void) { return 0; }' 'f()'
refused 'f is defined twice in device code' own.c one.c
for hidden in static inline 'static double f(void);'; do
    defines hidden.c "$hidden double f(void) { return 1; }"
    refused 'f is declared, but' caller.c hidden.c
done
defines other.c 'float f(void) { return 1; }'
refused 'f is declared here with other types than it is defined with at other.c:2' caller.c other.c
calls by_struct.c 'struct p { int a; }; double g(struct p);' 'g((struct p){1})'
defines other.c 'struct p { float a; }; double g(struct p x) { return x.a; }'
refused 'g is declared here with other types' by_struct.c other.c
calls undeclared.c ') double f(void); SLEY_CODE(' 'f()'
refused "this file's device code doesn't declare it" undeclared.c one.c
calls constant.c 'extern const double c;' c
refused 'c is declared, but' constant.c

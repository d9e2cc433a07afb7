# FetchContent, from a repository made of the source tree, which need not be a checkout.
. "$(dirname "$0")/common.sh"

command -v git >/dev/null || skip "git is not installed"
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE # a hook that runs the tests sets them
export GIT_CONFIG_GLOBAL=/dev/null
mkdir sley
(cd "$SOURCE" && cp -r CMakeLists.txt LICENSE cmake examples include src tool "$OLDPWD/sley")
quietly git -C sley init
quietly git -C sley add .
quietly git -C sley -c user.name=Sley -c user.email= commit -m Sley
quietly git -C sley tag tested

cp -r "$SOURCE/tests/packages/program" .
quietly cmake -S program -B build -DREPOSITORY="file://$PWD/sley" -DCMAKE_C_FLAGS=-O0 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
quietly cmake --build build --parallel 2 --target shared static
works build/shared
works build/static

grep -q '^CMAKE_BUILD_TYPE:STRING=$' build/CMakeCache.txt || fail "Sley chose the parent's build type"
grep '"command".*/program/main.c' build/compile_commands.json >commands
if grep -E -e ' -(W|O[^0]|std=c)' commands; then fail "Sley's own flags reached the parent"; fi
if grep /examples/ build/compile_commands.json; then fail "the parent builds Sley's examples"; fi
if find build -name 'CPack*' | grep .; then fail "Sley set up CPack for the parent"; fi

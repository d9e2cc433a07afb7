# cmake -DINPUT=views.cuh -DOUTPUT=views.c -DNAME=sly_views_cuh -P embed.cmake
# Writes a C file that holds the text of INPUT, with a zero after it, in the array NAME.
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"compile/embedded.h\"\n\nconst char ${NAME}[] = {\n${bytes}0};\n")

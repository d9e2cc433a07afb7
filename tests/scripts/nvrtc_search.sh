# NVRTC is found where pip, conda and the toolkit put it, though the loader knows none of those places.
. "$(dirname "$0")/common.sh"

program=$BUILD/tests/compile_count
export SLEY_CACHE_DIR=/dev/null SLEY_DEVICE=check
hide_opencl
nvrtc=$(LD_DEBUG=libs "$program" 2>&1 | sed -n 's/.*calling init: \(.*libnvrtc\.so.*\)/\1/p' | head -n 1)
[ -n "$nvrtc" ] || skip "NVRTC is not installed"
loader=$(readelf -l "$program" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
case $nvrtc in /lib/* | /usr/lib/*) skip "NVRTC is in a system folder, where the loader always finds it" ;; esac
unset CUDA_HOME CUDA_PATH CONDA_PREFIX VIRTUAL_ENV LD_LIBRARY_PATH

# finds VARIABLE FOLDER: with the variable set to a new root, the copy in that folder of it is the one that compiles.
finds() {
    root="$scratch/[$1]"
    mkdir -p "$root/$2"
    ln -sf "$(dirname "$nvrtc")"/libnvrtc* "$root/$2"
    expect "result 2, compiles 1" env "$1=$root" LD_DEBUG=libs "$loader" --inhibit-cache "$program" 2>log
    grep -qF "calling init: $root/" log || fail "$1 was not followed"
}

finds SLEY_NVRTC .
finds CUDA_HOME lib64

# A copy that has dropped the GPU's architecture gives way to an older one, or else the error names one that would do.
mkdir both
cat >newer.c <<EOF
int nvrtcVersion(int *major, int *minor) { *major = 13; *minor = 9; return 0; }
int nvrtcGetNumSupportedArchs(int *count) { *count = 1; return 0; }
int nvrtcGetSupportedArchs(int *known) { *known = 120; return 0; }
EOF
for name in GetErrorString CreateProgram DestroyProgram CompileProgram GetProgramLogSize GetProgramLog GetCUBINSize \
    GetCUBIN GetPTXSize GetPTX; do
    echo "int nvrtc$name(void) { return 1; }" >>newer.c
done
"$CC" -shared -fPIC newer.c -o both/libnvrtc.so.13
expect_error "capability 6.1: install the CUDA 12 toolkit or the pip package nvidia-cuda-nvrtc-cu12," \
    env SLEY_NVRTC="$scratch/both" SLEY_CUDA_ARCH=61 "$program"
ln -s "$nvrtc" both/libnvrtc.so.12
ln -s "$(dirname "$nvrtc")"/libnvrtc-builtins.so.* both
expect "result 2, compiles 1" env SLEY_NVRTC="$scratch/both" SLEY_CUDA_ARCH=80 "$program"

[ ! -e /usr/local/cuda ] || unshare -rm true 2>/dev/null || skip "the toolkit in /usr/local can't be hidden"
if [ -e /usr/local/cuda ]; then
    cp -L "$nvrtc" "$(dirname "$nvrtc")"/libnvrtc-builtins.so.* .
    nvrtc=$scratch/$(basename "$nvrtc")
    cat >hide <<EOF
#!/bin/sh
exec unshare -rm sh -c 'for toolkit in /usr/local/cuda*; do mount -t tmpfs none "\$toolkit"; done; exec "\$@"' sh "$loader" "\$@"
EOF
    chmod +x hide
    loader=$scratch/hide
fi
finds CONDA_PREFIX lib
finds VIRTUAL_ENV lib/python3.12/site-packages/nvidia/cu13/lib
finds HOME .local/lib/python3.9/site-packages/nvidia/cuda_nvrtc/lib

/* What vendors' libraries are called, and where they are installed. */
#ifndef SLY_BASE_OS_VENDOR_FILES_H
#define SLY_BASE_OS_VENDOR_FILES_H

/* SLY_LIBRARY_PLACES lists the folders of toolkits, conda and pip. Each is a pattern, under the folder that a variable
 * names or, for NULL, under the root. */
/* clang-format off */
#ifdef _WIN32

#define SLY_LIBRARY_NAME(on_linux, on_windows) on_windows
#define SLY_LIBPNG_NAMES "libpng16.dll", "libpng16-16.dll" /* conda's and vcpkg's, and MSYS2's */
#define SLY_PIP_PLACES(variable, root) \
    {variable, root "/site-packages/nvidia/cu*/bin"}, {variable, root "/site-packages/nvidia/cu*/bin/x86_64"}
#define SLY_TOOLKIT_PLACES(variable, root) {variable, root "/bin"}, {variable, root "/bin/x64"}
#define SLY_LIBRARY_PLACES                                                       \
    SLY_TOOLKIT_PLACES("CUDA_HOME", ""),                                         \
    SLY_TOOLKIT_PLACES("CUDA_PATH", ""),                                         \
    {"MKLROOT", "/bin"},                                                         \
    SLY_TOOLKIT_PLACES("ProgramFiles", "/NVIDIA GPU Computing Toolkit/CUDA/v*"), \
    SLY_TOOLKIT_PLACES("CONDA_PREFIX", "/Library"),                              \
    {"CONDA_PREFIX", "/bin"},                                                    \
    SLY_PIP_PLACES("CONDA_PREFIX", "/Lib"),                                      \
    {"VIRTUAL_ENV", "/Library/bin"},                                             \
    SLY_PIP_PLACES("VIRTUAL_ENV", "/Lib"),                                       \
    SLY_PIP_PLACES("APPDATA", "/Python/Python3*"),                               \
    SLY_PIP_PLACES("LOCALAPPDATA", "/Programs/Python/Python3*/Lib"),             \
    {"ProgramFiles(x86)", "/Intel/oneAPI/mkl/latest/bin"}

#else

#define SLY_LIBRARY_NAME(on_linux, on_windows) on_linux
#define SLY_LIBPNG_NAMES "libpng16.so.16"
#define SLY_PIP_PLACE(variable, root) {variable, root "/lib/python3*/*-packages/nvidia/cu*/lib"}
#define SLY_LIBRARY_PLACES             \
    {"CUDA_HOME", "/lib*"},            \
    {"CUDA_PATH", "/lib*"},            \
    {"MKLROOT", "/lib"},               \
    {NULL, "/usr/local/cuda/lib64"},   \
    {NULL, "/opt/cuda/lib64"},         \
    {NULL, "/usr/local/cuda-*/lib64"}, \
    {"CONDA_PREFIX", "/lib"},          \
    SLY_PIP_PLACE("CONDA_PREFIX", ""), \
    {"VIRTUAL_ENV", "/lib"},           \
    SLY_PIP_PLACE("VIRTUAL_ENV", ""),  \
    {"HOME", "/.local/lib"},           \
    SLY_PIP_PLACE("HOME", "/.local"),  \
    {NULL, "/usr/local/lib"},          \
    SLY_PIP_PLACE(NULL, "/usr/local"), \
    SLY_PIP_PLACE(NULL, "/usr"),       \
    {NULL, "/opt/intel/oneapi/mkl/latest/lib"}

#endif
/* clang-format on */

#define SLY_CUDA_DRIVER SLY_LIBRARY_NAME("libcuda.so.1", "nvcuda.dll")
#define SLY_OPENCL_LOADER SLY_LIBRARY_NAME("libOpenCL.so.1", "OpenCL.dll")

/* A format for the major and the minor version. */
#define SLY_NVRTC_BUILTINS SLY_LIBRARY_NAME("libnvrtc-builtins.so.%d.%d", "nvrtc-builtins64_%d%d.dll")

#endif

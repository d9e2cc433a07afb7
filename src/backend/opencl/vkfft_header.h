/* VkFFT's header, made to call OpenCL through Sley's loader, and to leave the process's locale and output alone. */
#ifndef SLY_BACKEND_OPENCL_VKFFT_HEADER_H
#define SLY_BACKEND_OPENCL_VKFFT_HEADER_H

#include "backend/opencl/loader.h"

#include <locale.h>
#include <stdio.h>

#define clBuildProgram sly_cl.clBuildProgram
#define clCreateBuffer sly_cl.clCreateBuffer
#define clCreateCommandQueue sly_cl.clCreateCommandQueue
#define clCreateKernel sly_cl.clCreateKernel
#define clCreateProgramWithBinary sly_cl.clCreateProgramWithBinary
#define clCreateProgramWithSource sly_cl.clCreateProgramWithSource
#define clEnqueueNDRangeKernel sly_cl.clEnqueueNDRangeKernel
#define clEnqueueWriteBuffer sly_cl.clEnqueueWriteBuffer
#define clFinish sly_cl.clFinish
#define clGetDeviceInfo sly_cl.clGetDeviceInfo
#define clGetProgramBuildInfo sly_cl.clGetProgramBuildInfo
#define clGetProgramInfo sly_cl.clGetProgramInfo
#define clReleaseCommandQueue sly_cl.clReleaseCommandQueue
#define clReleaseKernel sly_cl.clReleaseKernel
#define clReleaseMemObject sly_cl.clReleaseMemObject
#define clReleaseProgram sly_cl.clReleaseProgram
#define clSetKernelArg sly_cl.clSetKernelArg
#pragma push_macro("printf")
#undef printf
#define printf(...) ((void)0)
#define setlocale(category, locale) NULL

#define VKFFT_BACKEND 3
#include <vkFFT.h>

#pragma pop_macro("printf")
#undef clReleaseMemObject

#endif

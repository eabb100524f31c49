// Stand-in for the OpenCL calls that SYCL programs make. The scalar and handle types are precompiled.
#ifndef _SYCL_MODEL_CL_CL_H
#define _SYCL_MODEL_CL_CL_H

enum : cl_uint {
  CL_FALSE, CL_TRUE, CL_PLATFORM_NAME, CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_EXTENSIONS, CL_DEVICE_TYPE_ALL,
  CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_USE_HOST_PTR,
  CL_MEM_COPY_HOST_PTR, CL_MEM_SIZE, CL_PROGRAM_BUILD_LOG,
};

cl_context clCreateContext(...);
cl_command_queue clCreateCommandQueue(...), clCreateCommandQueueWithProperties(...);
cl_mem clCreateBuffer(...);
cl_program clCreateProgramWithSource(...), clCreateProgramWithIL(...), clCreateProgramWithBinary(...);
cl_kernel clCreateKernel(...);
cl_int clGetPlatformIDs(...), clGetPlatformInfo(...), clGetDeviceIDs(...), clGetDeviceInfo(...);
cl_int clGetMemObjectInfo(...), clBuildProgram(...), clGetProgramBuildInfo(...), clSetKernelArg(...);
cl_int clEnqueueNDRangeKernel(...), clEnqueueReadBuffer(...), clEnqueueWriteBuffer(...), clWaitForEvents(...);
cl_int clFlush(...), clFinish(...), clReleaseDevice(...), clReleaseContext(...), clReleaseCommandQueue(...);
cl_int clReleaseMemObject(...), clReleaseProgram(...), clReleaseKernel(...), clReleaseEvent(...);

#endif

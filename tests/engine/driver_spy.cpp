// The linker's --wrap sends each call of NAME to __wrap_NAME, and __real_NAME to the driver.

#include "engine/driver_spy.hpp"

#include <cstring>
#include <map>

namespace {

struct SeenBuffer {
  cl_mem_flags flags;
  std::size_t bytes;
  std::uintptr_t host;
  int references = 1;
};

// Trivially destroyed, since static engines release their buffers after `main`.
constinit std::mutex spying;
texel::test::DriverSpy* active_spy = nullptr;
std::map<cl_mem, SeenBuffer>* seen_buffers = nullptr;

template <typename Note> void tell_spy(const Note& note) {
  const std::lock_guard lock(spying);
  if (active_spy != nullptr) {
    note(*active_spy);
  }
}

std::size_t seen_bytes(cl_mem_flags host_flags) {
  std::size_t bytes = 0;
  for (const auto& [handle, buffer] : *seen_buffers) {
    const cl_mem_flags own = buffer.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);
    bytes += own == host_flags ? buffer.bytes : 0;
  }
  return bytes;
}

void count_reference(cl_mem buffer, int change) {
  tell_spy([&](auto& /*spy*/) {
    const auto found = seen_buffers->find(buffer);
    if (found == seen_buffers->end()) {
      return;
    }
    found->second.references += change;
    if (found->second.references == 0) {
      seen_buffers->erase(found);
    }
  });
}

} // namespace

texel::test::DriverSpy::DriverSpy() {
  const std::lock_guard lock(spying);
  active_spy = this;
  seen_buffers = new std::map<cl_mem, SeenBuffer>;
}

texel::test::DriverSpy::~DriverSpy() {
  const std::lock_guard lock(spying);
  active_spy = nullptr;
  delete seen_buffers;
}

#define TEXEL_WRAP(Result, name)                                                                   \
  extern "C" decltype(name) __real_##name;                                                         \
  extern "C" Result __wrap_##name

TEXEL_WRAP(cl_mem, clCreateBuffer)
(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  const bool pins = (flags & CL_MEM_ALLOC_HOST_PTR) != 0;
  bool refused = false;
  tell_spy([&](auto& spy) { refused = pins && spy.refuses_to_pin; });
  if (refused) {
    *status = CL_OUT_OF_HOST_MEMORY;
    return nullptr;
  }
  cl_mem buffer = __real_clCreateBuffer(context, flags, bytes, host, status);
  tell_spy([&](auto& spy) {
    const auto start = reinterpret_cast<std::uintptr_t>(host);
    for (const auto& [handle, other] : *seen_buffers) {
      spy.saw_overlapping_buffers |= (flags & other.flags & CL_MEM_USE_HOST_PTR) != 0 &&
                                     start < other.host + other.bytes && other.host < start + bytes;
    }
    (*seen_buffers)[buffer] = {flags, bytes, start};
    spy.pinnings += pins ? 1 : 0;
    spy.most_device_bytes = std::max(spy.most_device_bytes, seen_bytes(0));
    spy.most_pinned_bytes = std::max(spy.most_pinned_bytes, seen_bytes(CL_MEM_ALLOC_HOST_PTR));
  });
  return buffer;
}

TEXEL_WRAP(cl_int, clRetainMemObject)(cl_mem buffer) {
  count_reference(buffer, 1);
  return __real_clRetainMemObject(buffer);
}

TEXEL_WRAP(cl_int, clReleaseMemObject)(cl_mem buffer) {
  count_reference(buffer, -1);
  return __real_clReleaseMemObject(buffer);
}

TEXEL_WRAP(cl_int, clEnqueueNDRangeKernel)
(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* range,
 const size_t* group, cl_uint count, const cl_event* earlier, cl_event* event) {
  bool fails = false;
  tell_spy([&](auto& spy) {
    fails = spy.launches++ == spy.failing_launch || seen_bytes(0) > spy.room;
    spy.failed_launches += fails ? 1 : 0;
  });
  return fails ? CL_MEM_OBJECT_ALLOCATION_FAILURE
               : __real_clEnqueueNDRangeKernel(queue, kernel, axes, offset, range, group, count,
                                               earlier, event);
}

TEXEL_WRAP(cl_int, clEnqueueWriteBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
 const void* host, cl_uint count, const cl_event* earlier, cl_event* event) {
  tell_spy([&](auto& spy) { spy.transferred.push_back(host); });
  return __real_clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, host, count, earlier,
                                     event);
}

TEXEL_WRAP(cl_int, clEnqueueReadBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes, void* host,
 cl_uint count, const cl_event* earlier, cl_event* event) {
  tell_spy([&](auto& spy) { spy.transferred.push_back(host); });
  return __real_clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, host, count, earlier,
                                    event);
}

TEXEL_WRAP(void*, clEnqueueMapBuffer)
(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
 size_t bytes, cl_uint count, const cl_event* earlier, cl_event* event, cl_int* status) {
  tell_spy([](auto& spy) { ++spy.maps; });
  return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, count, earlier,
                                   event, status);
}

TEXEL_WRAP(cl_int, clGetKernelWorkGroupInfo)
(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t bytes, void* value,
 size_t* written) {
  const cl_int status =
      __real_clGetKernelWorkGroupInfo(kernel, device, name, bytes, value, written);
  tell_spy([&](auto& spy) {
    if (name == CL_KERNEL_LOCAL_MEM_SIZE) {
      *static_cast<cl_ulong*>(value) += spy.reserved_local_bytes;
    }
  });
  return status;
}

TEXEL_WRAP(cl_int, clGetDeviceInfo)
(cl_device_id device, cl_device_info name, size_t bytes, void* value, size_t* written) {
  const auto answer = [&](const auto& given) {
    if (value != nullptr) {
      std::memcpy(value, &given, sizeof given);
    }
    if (written != nullptr) {
      *written = sizeof given;
    }
    return CL_SUCCESS;
  };
  bool is_bare = false;
  tell_spy([&](auto& spy) { is_bare = spy.is_bare_embedded_profile; });
  switch (is_bare ? name : 0) {
  case CL_DEVICE_PROFILE:
    return answer("EMBEDDED_PROFILE");
  case CL_DEVICE_EXTENSIONS:
    return answer("cl_khr_icd");
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return answer(cl_device_fp_config{CL_FP_ROUND_TO_ZERO});
  default:
    return __real_clGetDeviceInfo(device, name, bytes, value, written);
  }
}

package dev.tensite.cuda.driver;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Starts the driver and lists its devices. This makes no context, so it takes no memory on any of them. */
final class Driver {
    /** CUDA 11.4 brought {@code cuGraphInstantiateWithFlags}. Calling a function that a driver lacks kills the JVM. */
    private static final int OLDEST_VERSION = 11_040;

    private static final int NAME_BYTES = 256;

    private Driver() {}

    static List<Gpu> initialise() throws NoGpuException {
        int[] version = new int[1];
        check("cuDriverGetVersion", JCudaDriver.cuDriverGetVersion(version), 0);
        if (version[0] < OLDEST_VERSION) {
            throw new NoGpuException("the NVIDIA driver supports " + describe(version[0]) + ", but the site needs "
                    + describe(OLDEST_VERSION) + "; update the driver to version 470 or newer");
        }
        check("cuInit", JCudaDriver.cuInit(0), version[0]);
        int[] count = new int[1];
        check("cuDeviceGetCount", JCudaDriver.cuDeviceGetCount(count), version[0]);
        if (count[0] == 0) {
            check("cuDeviceGetCount", CUresult.CUDA_ERROR_NO_DEVICE, version[0]);
        }
        List<Gpu> gpus = new ArrayList<>();
        for (int ordinal = 0; ordinal < count[0]; ordinal++) {
            gpus.add(query(ordinal, version[0]));
        }
        return gpus;
    }

    private static Gpu query(int ordinal, int version) throws NoGpuException {
        CUdevice device = new CUdevice();
        check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, ordinal), version);
        byte[] name = new byte[NAME_BYTES];
        check("cuDeviceGetName", JCudaDriver.cuDeviceGetName(name, NAME_BYTES - 1, device), version);
        long[] memory = new long[1];
        check("cuDeviceTotalMem", JCudaDriver.cuDeviceTotalMem(memory, device), version);
        return new Gpu(
                ordinal,
                MemorySegment.ofArray(name).getString(0, StandardCharsets.UTF_8),
                attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, version),
                attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, version),
                attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, version),
                memory[0],
                version);
    }

    private static int attribute(CUdevice device, int attribute, int version) throws NoGpuException {
        int[] value = new int[1];
        check("cuDeviceGetAttribute", JCudaDriver.cuDeviceGetAttribute(value, attribute, device), version);
        return value[0];
    }

    static String describe(int version) {
        return "CUDA " + version / 1000 + "." + version % 1000 / 10;
    }

    private static void check(String function, int result, int version) throws NoGpuException {
        if (result == CUresult.CUDA_SUCCESS) {
            return;
        }
        String driver = version == 0 ? "the NVIDIA driver" : "the NVIDIA driver for " + describe(version);
        String cause = switch (result) {
            case CUresult.CUDA_ERROR_NO_DEVICE ->
                " sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES or, in a container, start it with"
                        + " --gpus all";
            case CUresult.CUDA_ERROR_STUB_LIBRARY ->
                " is only the toolkit's stub; take the stubs folder out of LD_LIBRARY_PATH, and install a driver";
            case CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, CUresult.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE ->
                " needs a kernel module of its own version, and another is loaded; reboot after a driver update,"
                        + " or take any cuda-compat folder out of the library path";
            case CUresult.CUDA_ERROR_SYSTEM_NOT_READY ->
                " is not ready; start its daemons, such as nvidia-fabricmanager";
            default -> " did not start; check that nvidia-smi works for this user";
        };
        throw new NoGpuException(driver + cause + " (" + Results.describe(function, result) + ")");
    }
}

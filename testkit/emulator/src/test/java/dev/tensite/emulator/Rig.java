package dev.tensite.emulator;

import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteOrder;
import java.nio.IntBuffer;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;

/** An emulator with a current context and one non-blocking stream, driven through JCuda. */
final class Rig implements AutoCloseable {
    static final String HEADER = ".version 7.0\n.target sm_70\n.address_size 64\n";

    final Emulator gpu;
    final CUdevice device = new CUdevice();
    final CUcontext context = new CUcontext();
    final CUstream stream;

    /** A kernel with the module that holds it. */
    record Loaded(CUmodule module, CUfunction function) {}

    /** Pinned memory as JCuda and as Java see it. */
    record Pinned(Pointer pointer, IntBuffer ints) {}

    Rig(Machine machine) {
        gpu = Emulator.start(machine);
        ok(cuInit(0));
        ok(cuDeviceGet(device, 0));
        ok(cuDevicePrimaryCtxRetain(context, device));
        ok(cuCtxPushCurrent(context));
        stream = newStream();
    }

    static void ok(int result) {
        assertThat(result).isZero();
    }

    /** A kernel in which %x and %y are its two pointers, %t is the thread, and %xt and %yt point at its 32-bit word. */
    static String kernel(String body) {
        return HEADER + """
                .visible .entry k(.param .b64 x, .param .b64 y) .maxntid 512,1,1 {
                .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %t, %r<16>; .reg .f32 %f<8>; .reg .b64 %x, %y, %xt, %yt, %d<4>;
                ld.param.b64 %x, [x]; ld.param.b64 %y, [y]; cvta.to.global.u64 %y, %y; mov.u32 %t, %tid.x;
                mad.wide.u32 %xt, %t, 4, %x; mad.wide.u32 %yt, %t, 4, %y;
                """ + body + "\nret;\n}\n";
    }

    CUstream newStream() {
        var created = new CUstream();
        ok(cuStreamCreate(created, 1));
        return created;
    }

    Loaded load(String body) {
        var loaded = new Loaded(new CUmodule(), new CUfunction());
        int result = cuModuleLoadData(loaded.module(), kernel(body));
        assertThat(result).as("%s", gpu.violations()).isZero();
        ok(cuModuleGetFunction(loaded.function(), loaded.module(), "k"));
        return loaded;
    }

    CUdeviceptr allocate(int words) {
        var memory = new CUdeviceptr();
        ok(cuMemAlloc(memory, 4L * words));
        return memory;
    }

    Pinned pin(int... words) {
        var pointer = new Pointer();
        ok(cuMemHostAlloc(pointer, 4L * words.length, 0));
        IntBuffer ints = pointer.getByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
        return new Pinned(pointer, ints.put(0, words));
    }

    CUdeviceptr upload(int... words) {
        CUdeviceptr memory = allocate(words.length);
        ok(cuMemcpyHtoDAsync(memory, pin(words).pointer(), 4L * words.length, stream));
        return memory;
    }

    int[] download(CUdeviceptr memory, int count) {
        var words = new int[count];
        Pinned host = pin(words);
        ok(cuMemcpyDtoHAsync(host.pointer(), memory, 4L * count, stream));
        int result = cuStreamSynchronize(stream);
        assertThat(result).as("%s", gpu.violations()).isZero();
        host.ints().get(0, words);
        return words;
    }

    int launch(Loaded kernel, int blocks, int threads, CUdeviceptr x, CUdeviceptr y) {
        Pointer arguments = Pointer.to(new NativePointerObject[] {Pointer.to(x), Pointer.to(y)});
        return cuLaunchKernel(kernel.function(), blocks, 1, 1, threads, 1, 1, 0, stream, arguments, null);
    }

    /** Runs a kernel from the given words to as many others. */
    int[] run(String body, int blocks, int threads, int... input) {
        CUdeviceptr output = allocate(input.length);
        ok(launch(load(body), blocks, threads, upload(input), output));
        return download(output, input.length);
    }

    @Override
    public void close() {
        gpu.close();
    }
}

package dev.tensite.gpucheck.peers;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A square float product by cuBLAS, in its default math mode, which does not use TF32. */
public final class Cublas implements Peer {
    private static final List<String> NAMES = List.of("libcublas.so.13", "libcublas.so.12", "libcublas.so.11");
    private static final int NO_TRANSPOSE = 0;

    /** Products between two synchronisations, so that launching hides behind the device's work. */
    private static final int BATCH = 10;

    private final NativeLibrary library = find();
    private final Gpu gpu = new Gpu();
    private final MemorySegment one = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, 1);
    private final MemorySegment zero = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, 0);
    private final TensorType type;
    private final long handle;
    private final long left;
    private final long right;
    private final long result;

    public Cublas(Tensor a, Tensor b) throws AbsentPeerException {
        MemorySegment created = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
        int status = library.status("cublasCreate_v2", created);
        if (status != 0) {
            gpu.close();
            throw new AbsentPeerException("cuBLAS does not start on this driver: status " + status);
        }
        handle = created.get(ValueLayout.JAVA_LONG, 0);
        type = a.type();
        left = gpu.upload(a);
        right = gpu.upload(b);
        result = gpu.allocate(type.byteSize());
    }

    @Override
    public String name() {
        MemorySegment version = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);
        library.call("cublasGetVersion_v2", handle, version);
        return "cuBLAS " + version.get(ValueLayout.JAVA_INT, 0);
    }

    @Override
    public Tensor output() {
        multiply();
        return gpu.download(result, type);
    }

    @Override
    public double millis(Duration round) {
        Runnable batch = () -> {
            for (int i = 0; i < BATCH; i++) {
                multiply();
            }
            gpu.synchronise();
        };
        return Timing.medianMillis(batch, round) / BATCH;
    }

    @Override
    public void close() {
        library.call("cublasDestroy_v2", handle);
        gpu.close();
    }

    /** cuBLAS reads matrices by columns, so swapping the factors gives the product by rows. */
    private void multiply() {
        int n = type.shape()[0];
        library.call(
                "cublasSgemm_v2", handle, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, one, right, n, left, n, zero, result, n);
    }

    private static NativeLibrary find() throws AbsentPeerException {
        String toolkit = System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda") + "/lib64/";
        return NAMES.stream()
                .flatMap(name -> Stream.of(name, toolkit + name))
                .flatMap(name -> NativeLibrary.open(name).stream())
                .findFirst()
                .orElseThrow(() -> new AbsentPeerException("no libcublas is on the loader's path or in " + toolkit));
    }
}

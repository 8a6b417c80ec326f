package dev.tensite.cuda.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraph;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** A CUDA stream: work that the device does in order, later. One thread uses it at a time. */
public final class WorkStream implements AutoCloseable {
    /** A kernel's parameters have 4 KiB at most, and each has at least 4 bytes. */
    private static final int MAX_ARGUMENTS = 1024;

    /** Sleeping wakes up some 60 microseconds late, which would show in a call that is shorter than this. */
    private static final long SPIN_NANOS = Duration.ofMillis(2).toNanos();

    private static final long PAUSE_NANOS = 4000;
    private static final long MAX_SLEEP_NANOS = Duration.ofMillis(1).toNanos();

    private final Context context;
    private final CUstream handle;
    private final MemorySegment values;
    private final MemorySegment table;
    private boolean pending;

    private WorkStream(Context context, CUstream handle) {
        this.context = context;
        this.handle = handle;
        // The driver reads arguments through a table of pointers, and copies them before a launch returns.
        Arena arena = Arena.ofAuto();
        values = arena.allocate(ValueLayout.JAVA_LONG, MAX_ARGUMENTS);
        table = arena.allocate(ValueLayout.JAVA_LONG, MAX_ARGUMENTS);
        for (int i = 0; i < MAX_ARGUMENTS; i++) {
            table.setAtIndex(ValueLayout.JAVA_LONG, i, values.address() + (long) i * Long.BYTES);
        }
    }

    /** The stream does not wait for the default stream, which other libraries in the process may use. */
    public static WorkStream create(Context context) {
        CUstream handle = new CUstream();
        context.callExclusively(
                "cuStreamCreate", () -> JCudaDriver.cuStreamCreate(handle, CUstream_flags.CU_STREAM_NON_BLOCKING));
        return new WorkStream(context, handle);
    }

    /** Copies the first bytes of a pinned block to the device. */
    public void upload(PinnedBlock source, DeviceBlock target, long offset, long bytes) {
        Pointer from = source.first(bytes);
        CUdeviceptr to = target.at(offset, bytes);
        enqueue("cuMemcpyHtoDAsync", () -> JCudaDriver.cuMemcpyHtoDAsync(to, from, bytes, handle));
    }

    /** Copies from the device to the start of a pinned block. */
    public void download(DeviceBlock source, long offset, long bytes, PinnedBlock target) {
        CUdeviceptr from = source.at(offset, bytes);
        Pointer to = target.first(bytes);
        enqueue("cuMemcpyDtoHAsync", () -> JCudaDriver.cuMemcpyDtoHAsync(to, from, bytes, handle));
    }

    /** Sets an argument of the next launch. A 32-bit parameter takes the low half, which comes first in memory. */
    public void setArgument(int position, long value) {
        values.setAtIndex(ValueLayout.JAVA_LONG, position, value);
    }

    public void launch(LoadedKernel kernel, int blocksX, int blocksY, int blocksZ, int threads) {
        Pointer arguments = new Address(table);
        enqueue(
                "cuLaunchKernel",
                () -> JCudaDriver.cuLaunchKernel(
                        kernel.function(), blocksX, blocksY, blocksZ, threads, 1, 1, 0, handle, arguments, null));
    }

    public void launch(ExecutableGraph graph) {
        enqueue("cuGraphLaunch", () -> JCudaDriver.cuGraphLaunch(graph.handle(), handle));
    }

    /** Moves a graph to the device, so that its first launch is as quick as the others. */
    public void upload(ExecutableGraph graph) {
        enqueue("cuGraphUpload", () -> JCudaDriver.cuGraphUpload(graph.handle(), handle));
    }

    void record(CUevent event) {
        enqueue("cuEventRecord", () -> JCudaDriver.cuEventRecord(event, handle));
    }

    private void enqueue(String function, IntSupplier call) {
        pending = true;
        context.call(function, call);
    }

    /** Records the launches that some code makes on this stream, without running them. */
    public ExecutableGraph capture(Runnable launches) {
        return context.exclusively(() -> {
            if (!Thread.currentThread().isVirtual()) {
                return captureOnThisThread(launches);
            }
            // A capture must end on the operating system's thread that began it.
            try {
                return CompletableFuture.supplyAsync(
                                () -> captureOnThisThread(launches),
                                task -> Thread.ofPlatform()
                                        .daemon()
                                        .name("tensite-cuda-capture")
                                        .start(task))
                        .join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        });
    }

    private ExecutableGraph captureOnThisThread(Runnable launches) {
        // In the default mode, an allocation by any other thread of the process would fail meanwhile.
        int mode = CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
        context.call("cuStreamBeginCapture", () -> JCudaDriver.cuStreamBeginCapture(handle, mode));
        CUgraph graph = new CUgraph();
        IntSupplier end = () -> JCudaDriver.cuStreamEndCapture(handle, graph);
        try {
            launches.run();
        } catch (RuntimeException | Error e) {
            // The stream takes no work until the capture has ended, even one that was invalidated.
            if (context.attempt(end) == CUresult.CUDA_SUCCESS) {
                destroy(graph);
            }
            throw e;
        }
        context.call("cuStreamEndCapture", end);
        try {
            return ExecutableGraph.instantiate(context, graph);
        } finally {
            destroy(graph);
        }
    }

    private void destroy(CUgraph graph) {
        context.free("cuGraphDestroy", () -> JCudaDriver.cuGraphDestroy(graph));
    }

    /** Whether work may have been queued since the last wait. */
    public boolean isPending() {
        return pending;
    }

    /**
     * Waits until all queued work is done. It asks the driver again and again, since {@code cuStreamSynchronize} would
     * occupy a processor throughout and could never be left. An interrupt is kept for later: the work cannot be
     * stopped, and the memory that it uses cannot be given to anyone else before it ends.
     *
     * @param hopeless says when to declare the device hung
     */
    public void await(BooleanSupplier hopeless) {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            int result;
            while ((result = context.attempt(() -> JCudaDriver.cuStreamQuery(handle)))
                    == CUresult.CUDA_ERROR_NOT_READY) {
                long waited = System.nanoTime() - start;
                if (waited < SPIN_NANOS) {
                    spinBriefly();
                } else if (hopeless.getAsBoolean()) {
                    throw context.giveUp();
                } else {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(Math.min(waited / 64, MAX_SLEEP_NANOS));
                }
            }
            context.check("cuStreamQuery", result);
            pending = false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Asking without a pause would keep the driver's locks from the threads that launch. */
    private static void spinBriefly() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < PAUSE_NANOS) {
            Thread.onSpinWait();
        }
    }

    @Override
    public void close() {
        context.freeExclusively("cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy(handle));
    }
}

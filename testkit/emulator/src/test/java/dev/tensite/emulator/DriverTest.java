package dev.tensite.emulator;

import static dev.tensite.emulator.Rig.ok;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuGraphUpload;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The rules of the driver API, through JCuda's real natives. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class DriverTest {
    private static final String DOUBLE = "ld.global.f32 %f0, [%xt]; add.f32 %f0, %f0, %f0; st.global.f32 [%yt], %f0;";
    private static final int ONE = Float.floatToIntBits(1);
    private static final int TWO = Float.floatToIntBits(2);
    private static final int GLOBAL = 0;
    private static final int THREAD_LOCAL = 1;

    private final Rig rig = new Rig(Machine.standard().withMemory(80L << 30));
    private final Rig.Loaded twice = rig.load(DOUBLE);
    private final CUdeviceptr x = rig.upload(ONE);
    private final CUdeviceptr y = rig.allocate(1);

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void theDeviceSaysThatItIsEmulated() {
        var name = new byte[17];
        ok(cuDeviceGetName(name, name.length, rig.device));

        assertThat(name).asString(StandardCharsets.US_ASCII).isEqualTo("Tensite emulator\0");
    }

    @Test
    void eachEmulatorIsAFreshDriverAndOnlyOneRuns() {
        assertThatThrownBy(Emulator::start).hasMessageContaining("another emulator");
        rig.close();
        assertThat(cuInit(0)).isEqualTo(100);
        try (Emulator next = Emulator.start(Machine.standard().withDevices(0))) {
            assertThat(cuDeviceGetCount(new int[1])).isEqualTo(3);
            assertThat(cuInit(0)).isEqualTo(100);
            assertThat(next.resources()).isEqualTo(Resources.NONE);
        }
    }

    @Test
    void aNewThreadHasNoContext() {
        assertThat(elsewhere(() -> cuMemAlloc(new CUdeviceptr(), 4))).isEqualTo(201);
        assertThat(elsewhereWithContext(() -> cuMemAlloc(new CUdeviceptr(), 4))).isZero();
        assertViolation("cuMemAlloc: no context is current");
    }

    @Test
    void workWaitsUntilSomethingWaitsForIt() {
        Rig.Pinned host = rig.pin(0);
        ok(rig.launch(twice, 1, 1, x, y));
        ok(cuMemcpyDtoHAsync(host.pointer(), y, 4, rig.stream));
        ok(cuStreamSynchronize(rig.newStream()));

        assertThat(cuStreamQuery(rig.stream)).isEqualTo(600);
        assertThat(host.ints().get(0)).isZero();
        ok(cuStreamQuery(rig.stream));
        assertThat(host.ints().get(0)).isEqualTo(TWO);
        assertThat(rig.gpu.counters()).isEqualTo(new Counters(1, 1, 0, 2, 4, 4, 4, 1, 0));
    }

    @Test
    void aStagingBufferThatIsReusedTooEarlyUploadsItsNewContent() {
        Rig.Pinned host = rig.pin(1);
        ok(cuMemcpyHtoDAsync(y, host.pointer(), 4, rig.stream));
        host.ints().put(0, 2);

        assertThat(rig.download(y, 1)).containsExactly(2);
    }

    @Test
    void aNonBlockingStreamDoesNotWaitForAPageableUpload() {
        ok(cuMemcpyHtoD(y, Pointer.to(new int[] {7}), 4));

        assertThat(rig.download(y, 1)).containsExactly(-1);
        ok(cuCtxSynchronize());
        assertThat(rig.download(y, 1)).containsExactly(7);
    }

    @Test
    void anEventOrdersTwoStreams() {
        CUstream other = rig.newStream();
        var event = new CUevent();
        ok(cuEventCreate(event, 0));
        ok(cuMemsetD8Async(y, (byte) 3, 4, other));
        ok(cuEventRecord(event, other));
        assertThat(cuEventElapsedTime(new float[1], event, event)).isEqualTo(600);
        ok(cuStreamWaitEvent(rig.stream, event, 0));
        ok(cuMemcpyDtoDAsync(x, y, 4, rig.stream));

        assertThat(rig.download(x, 1)).containsExactly(0x03030303);
        ok(cuEventElapsedTime(new float[1], event, event));
    }

    @Test
    void memoryRunsOutAndComesBack() {
        var large = new CUdeviceptr();
        ok(cuMemAlloc(large, 50L << 30));
        assertThat(cuMemAlloc(new CUdeviceptr(), 50L << 30)).isEqualTo(2);
        ok(cuMemFree(large));
        ok(cuMemAlloc(new CUdeviceptr(), 50L << 30));

        assertThat(cuMemFree(large)).isEqualTo(1);
        assertViolation("not the start of a live allocation");
    }

    @Test
    void copiesAndLaunchesBeyondTheirLimitsAreRefusedAndDoNotStick() {
        assertThat(cuMemcpyHtoDAsync(y, rig.pin(1, 2).pointer(), 8, rig.stream)).isEqualTo(1);
        assertThat(cuMemcpyDtoHAsync(rig.pin(1).pointer(), rig.allocate(2), 8, rig.stream))
                .isEqualTo(1);
        assertThat(rig.launch(twice, 0, 1, x, y)).isEqualTo(1);
        assertThat(rig.launch(twice, 1, 513, x, y)).isEqualTo(1);
        assertThat(cuLaunchKernel(twice.function(), 1, 65536, 1, 1, 1, 1, 0, rig.stream, null, null))
                .isEqualTo(1);
        assertThat(cuModuleLoadData(new CUmodule(), Rig.kernel(".shared .b8 s[49153];")))
                .isEqualTo(218);
        assertThat(cuMemAllocManaged(new CUdeviceptr(), 4, 1)).isEqualTo(801);

        assertThat(rig.gpu.violations()).hasSize(7);
        assertThat(rig.download(x, 1)).containsExactly(ONE);
    }

    @Test
    void ptxThatIsNewerThanTheDriverOrTheDeviceIsRefused() {
        assertThat(cuModuleLoadData(new CUmodule(), Rig.HEADER.replace("7.0", "9.0")))
                .isEqualTo(222);
        assertThat(cuModuleLoadData(new CUmodule(), Rig.HEADER.replace("sm_70", "sm_80")))
                .isEqualTo(218);
    }

    @Test
    void aGraphRunsOnlyWhenLaunchedAndSeesNewData() {
        CUgraphExec graph = capture();
        assertThat(rig.download(y, 1)).containsExactly(-1);
        Counters before = rig.gpu.counters();

        ok(cuGraphLaunch(graph, rig.stream));
        assertThat(rig.download(y, 1)).containsExactly(TWO);
        ok(cuMemsetD32Async(x, 0, 1, rig.stream));
        ok(cuGraphLaunch(graph, rig.stream));
        assertThat(rig.download(y, 1)).containsExactly(0);
        assertThat(rig.gpu.counters().minus(before)).isEqualTo(new Counters(0, 2, 2, 2, 2, 0, 8, 0, 0));
    }

    @Test
    void aGraphDoesNotKeepItsMemoryAlive() {
        CUgraphExec graph = capture();
        ok(cuMemFree(y));
        rig.allocate(1);
        ok(cuGraphLaunch(graph, rig.stream));

        assertThat(cuStreamSynchronize(rig.stream)).isEqualTo(700);
        assertViolation("were freed");
    }

    @Test
    void aGraphDoesNotKeepItsModuleAlive() {
        CUgraphExec graph = capture();
        ok(cuModuleUnload(twice.module()));
        ok(cuGraphLaunch(graph, rig.stream));

        assertThat(cuStreamSynchronize(rig.stream)).isEqualTo(719);
        assertViolation("its module was unloaded");
    }

    @Test
    void unsafeCallsInvalidateACaptureWhichMustStillBeEnded() {
        List<IntSupplier> unsafe = List.of(
                () -> cuMemAlloc(new CUdeviceptr(), 4),
                () -> cuStreamSynchronize(rig.stream),
                () -> cuStreamQuery(rig.stream),
                () -> elsewhereWithContext(() -> cuCtxSynchronize()));
        for (IntSupplier call : unsafe) {
            ok(cuStreamBeginCapture(rig.stream, THREAD_LOCAL));
            assertThat(call.getAsInt()).isEqualTo(900);
            assertThat(rig.launch(twice, 1, 1, x, y)).isEqualTo(901);
            assertThat(cuStreamEndCapture(rig.stream, new CUgraph())).isEqualTo(901);
        }
        assertThat(rig.download(x, 1)).containsExactly(ONE);
    }

    @Test
    void onlyAGlobalCaptureRestrictsOtherThreads() {
        ok(cuStreamBeginCapture(rig.stream, THREAD_LOCAL));
        ok(elsewhereWithContext(() -> cuMemAlloc(new CUdeviceptr(), 4)));
        ok(cuStreamEndCapture(rig.stream, new CUgraph()));

        ok(cuStreamBeginCapture(rig.stream, GLOBAL));
        assertThat(elsewhereWithContext(() -> cuMemAlloc(new CUdeviceptr(), 4))).isEqualTo(900);
        assertThat(elsewhereWithContext(() -> cuStreamEndCapture(rig.stream, new CUgraph())))
                .isEqualTo(908);
    }

    @Test
    void theLastReleaseFreesEverythingButCuresNoStickyError() {
        capture();
        rig.gpu.faults().failKernel(700);
        ok(rig.launch(twice, 1, 1, x, y));
        assertThat(cuStreamSynchronize(rig.stream)).isEqualTo(700);
        assertThat(rig.gpu.resources()).isEqualTo(new Resources(8, 4, 1, 1, 1, 0, 1));

        ok(cuDevicePrimaryCtxRelease(rig.device));

        assertThat(rig.gpu.resources()).isEqualTo(Resources.NONE);
        assertThat(cuDevicePrimaryCtxRetain(new CUcontext(), rig.device)).isEqualTo(700);
        assertThat(rig.gpu.violations()).isEmpty();
    }

    @Test
    void injectedFailuresStrikeWhenPlannedAndAreNoViolations() {
        rig.gpu.faults().failAfter(1, "cuMemAlloc", 2, 2);
        assertThat(IntStream.range(0, 4).map(_ -> cuMemAlloc(new CUdeviceptr(), 4)))
                .containsExactly(0, 2, 2, 0);
        assertThat(rig.gpu.calls("cuMemAlloc")).isEqualTo(6);

        rig.gpu.faults().fail("cuStreamEndCapture", 901, 1);
        ok(cuStreamBeginCapture(rig.stream, THREAD_LOCAL));
        assertThat(cuStreamEndCapture(rig.stream, new CUgraph())).isEqualTo(901);

        rig.gpu.faults().corruptResults(true);
        assertThat(rig.run(DOUBLE, 1, 1, ONE)).containsExactly(Float.floatToIntBits(5));
        assertThat(rig.gpu.violations()).isEmpty();
    }

    @Test
    void aHungDeviceFinishesNothingUntilItRecovers() {
        rig.gpu.faults().hang();
        assertThat(IntStream.range(0, 5).map(_ -> cuStreamQuery(rig.stream))).containsOnly(600);
        var wait = CompletableFuture.supplyAsync(() -> elsewhereWithContext(() -> cuStreamSynchronize(rig.stream)));
        while (rig.gpu.calls("cuStreamSynchronize") == 0) {
            Thread.onSpinWait();
        }
        assertThat(wait).isNotDone();

        rig.gpu.faults().clear();

        ok(wait.join());
    }

    private CUgraphExec capture() {
        var graph = new CUgraph();
        var executable = new CUgraphExec();
        ok(cuStreamBeginCapture(rig.stream, THREAD_LOCAL));
        ok(rig.launch(twice, 1, 1, x, y));
        ok(cuStreamEndCapture(rig.stream, graph));
        ok(cuGraphInstantiate(executable, graph, 0));
        ok(cuGraphDestroy(graph));
        ok(cuGraphUpload(executable, rig.stream));
        return executable;
    }

    private int elsewhereWithContext(IntSupplier call) {
        return elsewhere(() -> {
            ok(cuCtxSetCurrent(rig.context));
            return call.getAsInt();
        });
    }

    private static int elsewhere(IntSupplier call) {
        return CompletableFuture.supplyAsync(call::getAsInt, task -> new Thread(task).start())
                .join();
    }

    private void assertViolation(String text) {
        assertThat(rig.gpu.violations()).singleElement().asString().contains(text);
    }
}

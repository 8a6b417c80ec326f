package dev.tensite.emulator;

import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import jcuda.driver.CUdeviceptr;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole kernels through JCuda: correct ones, and ones with a planted fault. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class KernelsTest {
    /** Reverses 64 words through shared memory, twice over. */
    private static final String REVERSE = """
            .shared .align 4 .b8 tile[256];
            mov.u32 %r0, tile; mad.lo.s32 %r1, %t, 4, %r0; mad.lo.s32 %r2, %t, -4, %r0;
            ld.global.b32 %r3, [%xt]; st.shared.b32 [%r1], %r3;
            bar.sync 0; // after the writes
            ld.shared.b32 %r4, [%r2+252];
            bar.sync 0; // after the reads
            st.shared.b32 [%r1], %r4;
            st.global.b32 [%yt], %r4;
            """;

    private final Rig rig = new Rig(Machine.standard().withInstructionLimit(10_000));

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void threadsExchangeValuesAcrossABarrier() {
        assertThat(rig.run(REVERSE, 1, 64, count(64)))
                .containsExactly(IntStream.range(0, 64).map(i -> 63 - i).toArray());
        assertThat(rig.gpu.violations()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"writes, reads what thread 63 wrote", "reads, overwrites what thread 63 read"})
    void aMissingBarrierIsARace(String after, String problem) {
        assertFault(
                REVERSE.replace("bar.sync 0; // after the " + after, ""), 1, 719, "thread 0: data race: " + problem);
    }

    @Test
    void divergentLoopsGiveEachThreadItsOwnCountAndMeetAgain() {
        int[] sums = rig.run("""
                ld.global.b32 %r0, [%xt]; mov.b32 %r1, 0;
                LOOP: setp.eq.s32 %p0, %r0, 0; @%p0 bra DONE;
                and.b32 %r2, %r0, 1; setp.eq.s32 %p1, %r2, 0;
                @!%p1 add.s32 %r1, %r1, %r0;
                sub.s32 %r0, %r0, 1; bra LOOP;
                DONE: shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1;
                st.global.b32 [%yt], %r1;
                """, 1, 96, count(96));

        // The odd numbers up to n add up to a square.
        assertThat(sums)
                .containsExactly(IntStream.range(0, 96)
                        .map(t -> ((t ^ 1) + 1) / 2)
                        .map(n -> n * n)
                        .toArray());
    }

    @Test
    void everyBlockOfAGridRunsAndExitedThreadsHoldNoBarrier() {
        int[] result = rig.run("""
                mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %nctaid.x; mad.lo.s32 %r0, %r0, %r1, %t;
                setp.ge.s32 %p0, %r0, 100; @%p0 ret;
                bar.sync 0;
                add.s32 %r3, %r0, %r2; mad.wide.u32 %d0, %r0, 4, %y; st.global.b32 [%d0], %r3;
                """, 3, 48, count(100));

        assertThat(result).containsExactly(IntStream.range(3, 103).toArray());
    }

    @ParameterizedTest
    @CsvSource({
        "'idx.b32 %r0, %t, 5, 31', 37, 37",
        "'idx.b32 %r0, %t, 1, 0x181f', 33, 57",
        "'down.b32 %r0, %t, 2, 31', 34, 63",
        "'up.b32 %r0, %t, 2, 0', 32, 61"
    })
    void shufflesStayInTheirWarpAndSegment(String shuffle, int first, int last) {
        int[] lanes = rig.run("shfl.sync." + shuffle + ", -1; st.global.b32 [%yt], %r0;", 1, 64, count(64));

        assertThat(new int[] {lanes[32], lanes[63]}).containsExactly(first, last);
    }

    @Test
    void neighbouringBytesAndEqualValuesDoNotRace() {
        int[] words = rig.run(
                "cvt.u64.u32 %d0, %t; add.s64 %d0, %d0, %y; st.global.u8 [%d0], %t; st.global.b32 [%y+4], 9;",
                1, 4, 0, 0);

        assertThat(words).containsExactly(0x03020100, 9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            st.global.b32 [%yt+4], 0;                               | 1 | 700 | thread 63: 4 bytes at offset 256 of allocation
            ld.global.b32 %r0, [%xt+-4];                            | 1 | 700 | thread 0: 4 bytes at offset -4 of allocation
            mov.b64 %d0, 0; ld.global.b32 %r0, [%d0];               | 1 | 700 | 0x0 are not allocated
            .shared .b32 s[2]; st.shared.b32 [s+8], 0;              | 1 | 700 | offset 8 of shared variable s (8 bytes) are out of bounds
            ld.global.v2.b32 {%r0, %r1}, [%xt];                     | 1 | 716 | thread 1: offset 4 of allocation
            .shared .b32 s[4]; st.shared.v2.b32 [s+4], {0, 0};      | 1 | 716 | not aligned to 8 bytes
            ld.global.b32 %r0, [%yt];                               | 1 | 719 | reads uninitialised memory at offset 0
            .shared .b32 s; mov.u32 %r0, %ctaid.x; setp.eq.u32 %p0, %r0, 1; @%p0 st.shared.b32 [s], 1; bar.sync 0; ld.shared.b32 %r0, [s]; | 2 | 719 | block 0: thread 0: reads uninitialised memory
            setp.lt.u32 %p0, %t, 9; @%p0 mov.b32 %r0, 1; st.global.b32 [%yt], %r0; | 1 | 719 | thread 9: reads uninitialised register %r0
            st.global.b32 [%y], %t;                                 | 1 | 719 | overwrites what thread 0 wrote
            mov.u32 %r0, %ctaid.x; st.global.b32 [%yt], %r0;        | 2 | 719 | overwrites what another block wrote
            st.global.b32 [%yt], 1; ld.global.nc.b32 %r0, [%yt];    | 1 | 719 | non-coherent load
            setp.lt.u32 %p0, %t, 9; @%p0 bra A; bar.sync 0; ret; A: bar.sync 0; | 1 | 719 | wait at the barrier in line 8
            setp.lt.u32 %p0, %t, 9; @%p0 shfl.sync.bfly.b32 %r0, %t, 1, 31, -1; | 1 | 719 | thread 8 shuffles with thread 9
            SPIN: bra SPIN;                                         | 1 | 702 | still runs after 10000 instructions
            """)
    void aPlantedFaultIsFoundAndSticks(String body, int blocks, int code, String problem) {
        assertFault(body, blocks, code, problem);
    }

    private void assertFault(String body, int blocks, int code, String problem) {
        Rig.ok(rig.launch(rig.load(body), blocks, 64, rig.upload(count(64)), rig.allocate(64)));

        assertThat(cuStreamSynchronize(rig.stream)).isEqualTo(code);
        assertThat(cuMemAlloc(new CUdeviceptr(), 4)).isEqualTo(code);
        assertThat(rig.gpu.violations())
                .singleElement()
                .asString()
                .startsWith("kernel k, line ")
                .contains(problem);
    }

    private static int[] count(int words) {
        return IntStream.range(0, words).toArray();
    }
}

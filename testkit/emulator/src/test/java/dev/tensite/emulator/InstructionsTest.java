package dev.tensite.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.emulator.interpreter.Extent;
import dev.tensite.emulator.interpreter.Kernel;
import dev.tensite.emulator.interpreter.Launch;
import dev.tensite.emulator.memory.AddressSpace;
import dev.tensite.emulator.memory.Region;
import dev.tensite.emulator.ptx.PtxException;
import dev.tensite.emulator.ptx.Source;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single instructions at their edges, with results worked out from the PTX manual. */
class InstructionsTest {
    /** Each case leaves its result in %r0, %d0, %h0 or %p0. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add.s32 %r0, 0x7fffffff, 1                            | 80000000
            sub.u32 %r0, 0, 1                                     | ffffffff
            mul.lo.s32 %r0, 65536, 65537                          | 10000
            mul.hi.s32 %r0, -2, 3                                 | ffffffff
            mul.hi.u32 %r0, -1, -1                                | fffffffe
            mul.hi.u64 %d0, -1, 16                                | f
            mul.hi.s64 %d0, -1, 16                                | ffffffffffffffff
            mul.wide.s32 %d0, -2, 3                               | fffffffffffffffa
            mad.wide.u32 %d0, -1, 2, 3                            | 200000001
            mad.lo.s32 %r0, -2, 3, 010                            | 2
            div.s32 %r0, -7, 2                                    | fffffffd
            rem.s32 %r0, -7, 2                                    | ffffffff
            div.u64 %d0, -1, 2                                    | 7fffffffffffffff
            rem.u32 %r0, -1, 10                                   | 5
            div.u32 %r0, 1, 0                                     | 5a5a5a5a
            abs.s32 %r0, -5                                       | 5
            neg.s64 %d0, 1                                        | ffffffffffffffff
            min.s32 %r0, -1, 1                                    | ffffffff
            min.u32 %r0, -1, 1                                    | 1
            max.u64 %d0, -1, 1                                    | ffffffffffffffff
            max.s64 %d0, -1, 1                                    | 1
            shl.b32 %r0, 1, 32                                    | 0
            shl.b32 %r0, 3, 31                                    | 80000000
            shr.s32 %r0, -8, 200                                  | ffffffff
            shr.u32 %r0, -8, 1                                    | 7ffffffc
            shr.u64 %d0, -8, 64                                   | 0
            not.b32 %r0, 0                                        | ffffffff
            xor.b32 %r0, 6, 3; or.b32 %r0, %r0, 8; and.b32 %r0, %r0, 12 | c
            bfe.u32 %r0, 0x1280, 4, 8                             | 28
            bfe.s32 %r0, 0x1280, 0, 8                             | ffffff80
            bfe.s32 %r0, 0x80000000, 30, 8                        | fffffffe
            bfe.s32 %r0, -1, 3, 0                                 | 0
            prmt.b32 %r0, 0x33221180, 0x77665544, 0x8714          | ff771144
            dp4a.u32.s32 %r0, 0xff020000, 0xff030000, 1           | ffffff08
            dp4a.s32.s32 %r0, 0xff020000, 0xff030000, 1           | 8
            fma.rn.f32 %r0, 0f3f800001, 0f3f7ffffe, 0fbf800000    | a8800000
            fma.rn.f64 %d0, 0d4000000000000000, 0d4008000000000000, 0d3ff0000000000000 | 401c000000000000
            div.rn.f32 %r0, 0f3f800000, 0f40400000                | 3eaaaaab
            rcp.rn.f32 %r0, 0f80000000                            | ff800000
            sqrt.rn.f32 %r0, 0f40000000                           | 3fb504f3
            ex2.approx.f32 %r0, 0fc3020000                        | 80000
            ex2.approx.ftz.f32 %r0, 0fc3020000                    | 0
            min.f32 %r0, 0f7fc00000, 0f3f800000                   | 3f800000
            max.f32 %r0, 0f3f800000, 0f7fc00000                   | 3f800000
            max.f32 %r0, 0f80000000, 0f00000000                   | 0
            copysign.f32 %r0, 0fbf800000, 0f40000000              | c0000000
            setp.lt.s32 %p0, -1, 0                                | 1
            setp.lt.u32 %p0, -1, 0                                | 0
            setp.ge.u64 %p0, -1, 0                                | 1
            setp.ne.f32 %p0, 0f7fc00000, 0f00000000               | 0
            setp.neu.f32 %p0, 0f7fc00000, 0f00000000              | 1
            setp.eq.f32 %p0, 0f80000000, 0f00000000               | 1
            setp.nan.f64 %p0, 0d7ff8000000000000, 0d0000000000000000 | 1
            setp.eq.b32 %p1, 1, 1; not.pred %p0, %p1              | 0
            setp.eq.b32 %p1, 1, 1; selp.b32 %r0, 7, %r9, %p1      | 7
            cvt.s8.s32 %r0, 0x180                                 | ffffff80
            cvt.u8.s32 %r0, -1                                    | ff
            mov.b32 %r1, 0x1ff; cvt.u64.s8 %d0, %r1               | ffffffffffffffff
            cvt.s64.u32 %d0, -1                                   | ffffffff
            cvt.rn.f32.s32 %r0, 16777217                          | 4b800000
            cvt.rn.f32.s32 %r0, -16777219                         | cb800002
            cvt.rz.f32.u64 %r0, -1                                | 5f7fffff
            cvt.rn.f64.u64 %d0, -1                                | 43f0000000000000
            cvt.rni.s32.f32 %r0, 0f40200000                       | 2
            cvt.rmi.s32.f32 %r0, 0fbfc00000                       | fffffffe
            cvt.rzi.s32.f32 %r0, 0f7f800000                       | 7fffffff
            cvt.rzi.u8.f32 %r0, 0fbfc00000                        | 0
            cvt.rzi.s8.f32 %r0, 0fc4000000                        | ffffff80
            cvt.rzi.u64.f32 %d0, 0f5f400000                       | c000000000000000
            cvt.rzi.s32.f32 %r0, 0f7fc00000                       | 0
            cvt.rzi.s64.f32 %d0, 0f7fc00000                       | 8000000000000000
            cvt.rzi.f32.f32 %r0, 0fbf000000                       | 80000000
            cvt.rz.f32.f64 %r0, 0d7fe0000000000000                | 7f7fffff
            cvt.rn.f16.f64 %h0, 0d3ff0020000000001                | 3c01
            cvt.rn.f16.f32 %h0, 0f3f801000                        | 3c00
            mov.b16 %h1, 1; cvt.f32.f16 %r0, %h1                  | 33800000
            mov.b64 {%r1, %r2}, 0x100000002; mov.b64 %d0, {%r2, %r1} | 200000001
            st.global.u8 [%y+1], 0x80; ld.global.s8 %r0, [%y+1]   | ffffff80
            st.global.v2.b32 [%y], {1, 2}; ld.global.u64 %d0, [%y] | 200000001
            st.global.b32 [%y], 1; atom.global.cas.b32 %r1, [%y], 1, 5; atom.global.cas.b32 %r0, [%y], 1, 6 | 5
            """)
    void computes(String body, String expected) {
        String store;
        if (body.contains("%d0")) {
            store = "st.global.b64 [%y], %d0";
        } else if (body.contains("%h0")) {
            store = "cvt.u64.u16 %d0, %h0; st.global.b64 [%y], %d0";
        } else if (body.contains("%p0")) {
            store = "selp.b64 %d0, 1, 0, %p0; st.global.b64 [%y], %d0";
        } else {
            store = "st.global.v2.b32 [%y], {%r0, 0}";
        }
        AddressSpace memory = AddressSpace.global(0);
        Region result = memory.add("result", Long.BYTES, 256);
        var one = new Extent(1, 1, 1);

        decode(body + ";" + store + ";").run(new Launch(one, one, List.of(0L, result.base()), memory, 100, false));

        assertThat(Long.toHexString(result.page(result.base()).get(0, Long.BYTES)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frob.b32 %r0, 1;                  | is no instruction
            add.s32 %r0, %r99, 1;             | %r99, which is not a declared register
            add.s64 %r0, 1, 1;                | needs .s64 but has a .b32 register
            add.s32 %f0, 1, 1;                | needs .s32 but has a .f32 register
            add.f32 %f0, %f1, 1;              | has a .s64 constant
            add.b32 %r0, 1, 1;                | is not defined for .b32
            add.s32 %r0, 1;                   | too few operands
            add.s32 %r0, 1, 1, 1;             | too many operands
            add.rm.f32 %f0, %f0, %f0;         | has .rm
            mul.s32 %r0, 1, 1;                | needs .lo or .hi or .wide
            fma.f32 %f0, %f0, %f0, %f0;       | needs .rn
            cvt.s32.f32 %r0, %f0;             | needs .rni
            cvt.rn.f64.f32 %d0, %f0;          | has .rn
            setp.lt.b32 %p0, 1, 1;            | needs .eq or .ne
            add.u32 %r0, %tid.x, 1;           | not a declared register
            ld.global.b32 %r0, [%r1];         | needs .u64
            ld.global.v4.b32 {%r0}, [%x];     | needs 4 values
            ld.param.b32 %r0, [x];            | must read the whole of x
            bra NOWHERE;                      | needs a label
            L: L:                             | L is defined twice
            add.s32 %r0 1;                    | expected ';'
            """)
    void refusesWithTheLine(String body, String problem) {
        assertThatThrownBy(() -> decode(body))
                .isInstanceOf(PtxException.class)
                .hasMessageContaining("line 8;")
                .hasMessageContaining(problem);
    }

    private static Kernel decode(String body) {
        return new Kernel(Source.parse(Rig.kernel(body)).entries().getFirst());
    }
}

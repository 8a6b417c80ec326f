package dev.tensite.formats.onnx.quantised;

import dev.tensite.formats.onnx.table.CaseTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class QuantisedOperatorsTest {
    @TestFactory
    Stream<DynamicTest> conversions() {
        return CaseTable.againstPeer("""
                QuantizeLinear {13|10|21} : 3x4~-40..40 s=0.125 {uint8:s|int8:s|}
                QuantizeLinear 21 axis={1|-2} : 2x3x4~-40..40 3~0.1..1 {int8:3|int16:3|}
                QuantizeLinear 21 axis=1 block_size=2 : 2x5x2~-9..9 2x3x2~0.1..1 uint8:2x3x2
                QuantizeLinear 21 output_dtype=3 : =0.5,1.5,2.5,-0.5,-1.5,999,-999 s=1
                DequantizeLinear 21 axis=0 : {uint8:3x4 3 uint8:3|int8:3x4 s int8:s|int32:3x4 3|int16:3x4 1 int16:1}
                DequantizeLinear 21 axis=-1 block_size=3 : int8:2x7 2x3 {int8:2x3|}
                DynamicQuantizeLinear 11 : {3x7|5~1..2|5~-2..-1|=0,0} -> 3
                """);
    }

    /** Unsigned throughout, or small: on some processors ONNX Runtime saturates sums of mixed signs. */
    @TestFactory
    Stream<DynamicTest> products() {
        return CaseTable.againstPeer("""
                MatMulInteger 10 : uint8:{2x3x5|5} uint8:5x4 {uint8:s uint8:4|uint8:1 uint8:s|}
                MatMulInteger 10 : uint8:3x5 int8:2x5x4~-60..60 uint8:s int8:s~-3..3
                QLinearMatMul {21|10} : uint8:2x3x5 s=0.03125 uint8:s uint8:5x4 {s=0.0625 uint8:s|4~0.01..0.05 uint8:4} s=0.5 uint8:s
                ConvInteger 10 group=2 pads=[1,0,1,2] strides=[2,1] : {uint8:2x4x5x4 uint8:6x2x3x3|uint8:2x60x4x3 uint8:4x30x3x3} {uint8:s uint8:s|}
                QLinearConv 10 auto_pad=SAME_UPPER : uint8:1x3x5 s=0.03125 uint8:s uint8:4x3x2 {4~0.01..0.05|s=0.0625} uint8:s s=0.5 uint8:s {int32:4|}
                """);
    }

    @TestFactory
    Stream<DynamicTest> workedValues() {
        return CaseTable.worked("""
                MatMulInteger 10 : int8:2x2=1,2,3,4 int8:2x1=10,1 int8:=1,-1 == int32:2x1=1,45
                ConvInteger 10 : uint8:1x1x2=3,5 uint8:2x1x1=4,9 uint8:s=1 uint8:=2,8 == int32:1x2x2=4,8,2,4
                ConvInteger 10 : uint8:1x301x1~255..255 uint8:2x301x1~255..255 - uint8:=0,254 == int32:1x2x1=19572525,76755
                QuantizeLinear 23 : =70000,-3,2.5 s=1 uint16:s=1 == uint16:=65535,0,3
                """);
    }
}

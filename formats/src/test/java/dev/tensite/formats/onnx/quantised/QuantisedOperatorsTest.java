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
    Stream<DynamicTest> writtenByTheQuantiser() {
        return CaseTable.againstPeer("""
                com.microsoft.QLinear{Add|Mul} 17 : uint8:2x3x4 s=0.0213 uint8:s=120 uint8:{2x3x4|3x1} s=0.0171 uint8:s=99 s=0.0419 uint8:s=130
                com.microsoft.QLinearAdd 17 : int8:7 s=0.0213 int8:s=-4 int8:7 s=0.0171 int8:s=0 s=0.0419 int8:s=5
                com.microsoft.QLinearSigmoid 17 : {uint8:3x5 s=0.0313 uint8:s=128 s=0.0041 uint8:s=0|int8:9 s=0.0313 - s=0.0091 -}
                com.microsoft.QLinearLeakyRelu 17 alpha=0.3 : int8:3x5 s=0.0313 int8:s=5 s=0.0271 int8:s=-9
                com.microsoft.QLinearSoftmax 17 axis=1 opset={13|11} : uint8:2x3x2 s=0.0113 uint8:s=9 s=0.00390625 uint8:s=0
                com.microsoft.QLinearGlobalAveragePool 17 channels_last={0|1} : uint8:2x3x4x5 s=0.0213 uint8:s=7 s=0.0171 uint8:s=3
                com.microsoft.QLinearAveragePool 17 kernel_shape=[2,3] pads=[0,1,0,1] channels_last={0|1} : uint8:1x3x4x5 s=0.0213 uint8:s=7 s=0.0171 uint8:s=3
                com.microsoft.QLinearConcat 17 axis=-1 : s=0.0213 uint8:s=100 uint8:2x3 s=0.0171 uint8:s=90 uint8:2x2 s=0.0213 uint8:s=100
                com.microsoft.QLinearWhere 17 : bool:2x3 uint8:2x3 s=0.0171 uint8:s=90 uint8:3 s=0.0113 uint8:s=9 s=0.0213 uint8:s=100
                com.microsoft.QGemm 17 transB=1 alpha=0.7 : uint8:3x5 s=0.0213 uint8:s uint8:4x5 {s=0.0171 uint8:s|4~0.01..0.05 uint8:4} {int32:4|-} {s=0.313 uint8:s=128|- -}
                com.microsoft.MatMulIntegerToFloat 17 : uint8:2x3x5 uint8:5x4 s=0.0213 {4~0.01..0.05 uint8:s uint8:4 4|s=0.0171}
                com.microsoft.QAttention 17 num_heads=2 unidirectional={0|1} : uint8:2x3x8 uint8:8x24 24 s=0.0071 s=0.0043 {int32:=3,2|-} uint8:s=128 uint8:s=120
                com.microsoft.QEmbedLayerNormalization 17 epsilon=0.01 : int32:2x3~0..6 int32:2x3~0..1 uint8:7x4 uint8:5x4 uint8:2x4 uint8:4 uint8:4 int32:2x3=1,1,0,1,0,0 s=0.01 s=0.02 s=0.03 s=0.04 s=0.05 uint8:s uint8:s uint8:s uint8:s uint8:s -> 2
                com.microsoft.DequantizeLinear 17 : int16:3x4 s=0.25 int16:s
                com.microsoft.QuantizeLinear 17 : 3x4~-40..40 s=0.125 int16:s
                com.microsoft.DynamicQuantizeMatMul 17 : 2x3x5 uint8:5x4 {4~0.01..0.05 uint8:4 4|s=0.0171}
                """);
    }

    /** ONNX Runtime quantises the input and the state too, which loses nothing in one step from 0 on these inputs. */
    @TestFactory
    Stream<DynamicTest> recurrenceWithQuantisedWeights() {
        return CaseTable.againstPeer("""
                com.microsoft.DynamicQuantizeLSTM 17 hidden_size=2 direction=bidirectional : 1x2x2=0,1,1,1 uint8:2x2x8 uint8:2x2x8 2x16 - - - - {2~0.01..0.02 uint8:2~128..128 2~0.01..0.02 uint8:2~128..128|2x8~0.01..0.02 uint8:2x8~128..128 2x8~0.01..0.02 uint8:2x8~128..128} -> 3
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

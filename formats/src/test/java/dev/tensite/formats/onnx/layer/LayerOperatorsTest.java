package dev.tensite.formats.onnx.layer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.onnx.table.CaseTable;
import dev.tensite.program.Loop;
import dev.tensite.program.Program;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class LayerOperatorsTest {
    @TestFactory
    Stream<DynamicTest> normalisations() {
        return CaseTable.againstPeer("""
                BatchNormalization {15|9|7} epsilon=0.01 : {2x3x4x2|4x3|0x3x2} 3 3 3 3~0.5..2
                BatchNormalization 7 spatial=0 : 2x3x2 3x2 3x2 3x2 3x2~0.5..2
                BatchNormalization 15 training_mode=1 momentum=0.7 : 4x3x2 3 3 3 3~0.5..2 -> 3
                InstanceNormalization {22|6} epsilon=0.01 : {2x3x5|1x3x2x2x3} 3 3
                GroupNormalization 21 num_groups={2|1|6} : 2x6x3x2 6 6
                LayerNormalization 17 axis={1|-2} : 2x3x4 {3x4 3x4|4|2x1x4 3x1} -> 3
                RMSNormalization 23 axis={1|-1} : 2x3x4 4
                SimplifiedLayerNormalization 13 epsilon=0.1 : 2x3x4 4
                MeanVarianceNormalization 13 {|axes=[1,2]} : 2x3x2x4
                LpNormalization 11 p={1|2} axis={0|-1} : {3x4|2x2=0,0,0,-2}
                LRN 13 size={3|5} alpha=0.5 beta=0.6 bias=2.0 : 2x6x2x2
                """);
    }

    @TestFactory
    Stream<DynamicTest> recurrence() {
        return CaseTable.againstPeer("""
                LSTM 14 hidden_size=3 direction=bidirectional {clip=0.5|input_forget=1|} : 4x3x2 2x12x2 2x12x3 2x24 {int32:=4,1,0|-} 2x3x3 2x3x3 {2x9|-} -> 3
                LSTM {7|22} hidden_size=3 direction={reverse|forward} : {5|1}x2x4 1x12x4 1x12x3 -> {3|-,y}
                LSTM 14 hidden_size=2 activations=[HardSigmoid,LeakyRelu,Softsign] activation_alpha=[0.3,0.1] activation_beta=[0.4] : 3x1x2 1x8x2 1x8x2 -> 3
                GRU 14 hidden_size=3 direction=bidirectional linear_before_reset={1|0} {clip=0.5|} : 4x3x2 2x9x2 2x9x3 {2x18|-} {int32:=2,4,3|-} 2x3x3 -> 2
                RNN 14 hidden_size=3 direction=bidirectional activations=[{Relu|Sigmoid|Softplus},Tanh] : 4x2x2 2x3x2 2x3x3 2x6 {int32:=2,4|-} 2x2x3 -> 2
                RNN 14 hidden_size=3 activations=[{ScaledTanh|Affine|Elu|ThresholdedRelu}] activation_alpha=[0.3] activation_beta=[0.6] : 3x2x2 1x3x2 1x3x3 -> 2
                """);
    }

    @TestFactory
    Stream<DynamicTest> attention() {
        return CaseTable.againstPeer("""
                Attention 23 is_causal={1|0} {scale=0.3|} : 2x4x3x4 2x2x3x4 2x2x3x5 {3x5|2x1x3x5|bool:3x5=1,0,1,1,0,1,1,0,0,1,1,0,0,0,1|-} 2x2x2x4 2x2x2x5 -> 3
                Attention 23 q_num_heads=4 kv_num_heads=1 {softcap=0.5|qk_matmul_output_mode=3} : 2x3x16 2x5x4 2x5x4 -> y,-,-,y
                RotaryEmbedding 23 interleaved={0|1} num_heads=2 rotary_embedding_dim=4 : {2x3x12|2x2x3x6} {7x2 7x2 int64:2x3~0..6|2x3x2 2x3x2}
                NegativeLogLikelihoodLoss 13 reduction={mean|sum|none} {ignore_index=1|} : 3x4x2 int64:3x2~0..3 {4~0.5..2|}
                SoftmaxCrossEntropyLoss 13 reduction={mean|none} {ignore_index=-1|} : 5x4 {int64|int32}:5~0..3 {4~0.5..2|} -> 2
                """);
    }

    @TestFactory
    Stream<DynamicTest> aQueryThatMaySeeNoKeyGivesZeros() {
        return CaseTable.worked("""
                Attention 23 : 1x1x2x2 1x1x2x2 1x1x2x2=1,2,3,4 bool:2x2=0,1,0,0 == 1x1x2x2=3,4,0,0
                Attention 24 is_causal=1 : 1x1x2x2 1x1x2x2 1x1x2x2=1,2,3,4 bool:1x2=0,1 == 1x1x2x2=0,0,3,4
                """);
    }

    @TestFactory
    Stream<DynamicTest> fusedByOptimisers() {
        return CaseTable.againstPeer("""
                com.microsoft.Attention 17 num_heads=2 unidirectional={0|1} : 2x3x8 8x24 24 {int32:=3,2|int32:=3,2,1,0|int32:2x3=1,1,0,1,0,1|int32:2x3x3=1,0,0,1,1,0,1,0,1,1,1,1,1,0,0,1,1,0|-}
                com.microsoft.Attention 17 num_heads=2 qkv_hidden_sizes=[4,4,6] scale=0.7 mask_filter_value=-2.0 : 2x3x5 5x14 14 int32:=1,2 - {2x2x3x3|1x2x3x3|-}
                com.microsoft.Attention 17 num_heads=2 unidirectional=1 : 2x{2|1}x4 4x12 12 - 2x2x2x3x2 -> 2
                com.microsoft.MultiHeadAttention 17 num_heads=2 : 2x3x8 2x4x8 2x4x6 {22|-} {int32:=4,2|int32:2x4=1,0,1,1,1,1,0,0|-} {1x2x3x4|-}
                com.microsoft.MultiHeadAttention 17 num_heads=2 unidirectional={1|0} : 2x2x8 2x2x8 2x2x8 24 - - 2x2x3x4 2x2x3x4 -> 3
                com.microsoft.MultiHeadAttention 17 num_heads=2 scale=0.2 : 2x3x8 2x2x5x4 2x2x5x4 {24|-}
                com.microsoft.SkipLayerNormalization 17 epsilon=0.01 : 2x3x4 {2x3x4|1x3x4|3x4} 4 {4 4|4|- 4} -> y,-,-,y
                com.microsoft.SkipSimplifiedLayerNormalization 17 epsilon=0.01 : 2x3x4 2x3x4 4 {4|} -> y,-,-,y
                com.microsoft.EmbedLayerNormalization 17 : int32:2x3~0..6 {int32:2x3~0..1 7x4 5x4 2x4|- 7x4 5x4 -} 4 4 {int32:2x3=1,1,0,1,0,0|-} {int32:2x3~0..4|int32:1x3~0..4|-} -> 3
                com.microsoft.Gelu 17 : 3x5~-4..4
                com.microsoft.QuickGelu 17 {alpha=1.0|} : 3x5~-4..4
                com.microsoft.FusedConv 17 pads=[1,1,1,1] activation={Relu|Clip activation_params=[0.0,0.6]|HardSigmoid activation_params=[0.3,0.4]} : 1x2x3x4 3x2x3x3 3 {1x3x3x4|}
                com.microsoft.FusedGemm 17 transB=1 alpha=0.5 activation={Tanh|LeakyRelu activation_alpha=0.2} : 3x4 5x4 5
                com.microsoft.{BiasGelu|FastGelu} 17 : 2x3x5~-3..3 5
                com.microsoft.FastGelu 17 : 3x5~-4..4
                """);
    }

    @TestFactory
    Stream<DynamicTest> workedValues() {
        return CaseTable.worked("""
                RNN 14 hidden_size=1 layout=1 activations=[Relu] : 2x2x1=1,2,3,4 1x1x1=1 1x1x1=10 - - 2x1x1=0,1 -> 2 == 2x2x1x1=1,12,13,134 2x1x1=12,134
                GRU 14 hidden_size=1 : 0x1x1 1x3x1 1x3x1 - - 1x1x1=0.5 -> 2 == 0x1x1x1 1x1x1=0.5
                GroupNormalization 18 num_groups=1 epsilon=0.0 : 1x2x1=1,3 =2 =10 == 1x2x1=8,12
                LRN 13 size=2 alpha=2.0 beta=1.0 bias=0.0 : 1x2=1,2 == 1x2=0.2,0.5
                LayerNormalization 17 : 0x4 4 4 == 0x4
                Attention 24 : 2x1x1x1=0,0 2x1x3x1 2x1x3x1=1,3,100,1,3,100 1x2=0,0 - - int64:=2,1 == 2x1x1x1=2,1
                Attention 23 : 1x4x1x1=0,0,0,0 1x2x2x1 1x2x2x1=1,2,3,4 bool:4x1x2=1,0,0,1,1,1,0,1 == 1x4x1x1=1,2,3.5,4
                LinearAttention 27 q_num_heads=2 kv_num_heads=1 scale=2.0 update_rule=delta : 1x2x2=1,2,1,3 1x2x1=1,2 1x2x1=4,10 - - 1x2x1=0.5,1 -> 2 == 1x2x2=4,8,28,84 1x1x1x1=14
                com.microsoft.MultiHeadAttention 17 num_heads=1 : 1x2x1x3x1=0,5,1,0,7,3 == 1x2x1=2,2
                com.microsoft.MultiHeadAttention 17 num_heads=1 : 1x1x1=0 1x2x1x2x1=5,1,7,3 == 1x1x1=2
                """);
    }

    @TestFactory
    Stream<DynamicTest> whatIsLeftOutIsRefused() {
        return CaseTable.refused(UnsupportedException.class, """
                com.microsoft.Attention 17 num_heads=1 {do_rotary|past_present_share_buffer}=1 : 1x2x2 2x6 6 !! not supported
                com.microsoft.Attention 17 num_heads=1 : 1x2x2 2x6 6 {int32:1x1x2x2|int32:5} !! a mask of
                com.microsoft.MultiHeadAttention 17 num_heads=1 : 1x2x2 1x2x2 1x2x2 -> 4 !! qk
                BatchNormalization 9 : 2x1 1 1 1 1 -> 5 !! training
                RNN 14 hidden_size=1 activations=[Mish] : 1x1x1 1x1x1 1x1x1 !! Mish
                """);
    }

    @TestFactory
    Stream<DynamicTest> aLongSequenceAgreesWithThePeer() {
        return CaseTable.againstPeer(lstm(10_000)).limit(1);
    }

    @Test
    void aProgramDoesNotGrowWithTheSteps() {
        assertThat(operationsOfLstm(10_000)).isEqualTo(operationsOfLstm(10)).containsOnlyOnce("loop");
    }

    private static String lstm(int steps) {
        return "LSTM 14 hidden_size=4 : " + steps + "x1x3 1x16x3 1x16x4 1x32 -> 3";
    }

    private static List<String> operationsOfLstm(int steps) {
        WeightScope scope = new WeightScope("lstm");
        try (Arena arena = Arena.ofConfined()) {
            ModelSource source = ModelSource.of(CaseTable.model(lstm(steps)).toByteArray(), arena);
            ModelDefinition model = new OnnxFormat().read(source, scope);
            Program program = Trace.program(
                    scope,
                    List.of(TensorType.of(ElementType.FLOAT32, steps, 1, 3)),
                    (trace, inputs) -> model.trace(trace, Map.of("x0", inputs.getFirst()), List.of("y0", "y1", "y2")));
            return operations(program).toList();
        }
    }

    private static Stream<String> operations(Program program) {
        return program.nodes().stream()
                .flatMap(node -> Stream.concat(
                        Stream.of(node.operation().id()),
                        node.operation() instanceof Loop loop ? operations(loop.body()) : Stream.empty()));
    }
}

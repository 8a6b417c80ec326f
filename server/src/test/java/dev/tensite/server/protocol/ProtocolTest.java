package dev.tensite.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.sites.Leg;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.limits.Spool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** JSON is written with single quotes here. */
class ProtocolTest {
    private static final long LIMIT = 8 << 20;
    private static final Gson STRICT =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();
    private static final Route.Leg LEG = new Leg("cpu", "1", 1, "REQUESTED", "asked for");

    private long paid;

    private static Spool spool(byte[]... parts) {
        Spool spool = new Spool(_ -> {});
        Stream.of(parts).forEach(part -> spool.write(part, 0, part.length));
        return spool;
    }

    private static byte[] bytes(String json) {
        return json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    private InferRequest decode(byte[] json, byte[] binary) {
        String length = binary.length == 0 ? null : Integer.toString(json.length);
        return InferRequest.decode(
                Body.of(spool(json, binary), Coding.IDENTITY, length, LIMIT), List.of(), size -> paid += size);
    }

    private InferRequest decode(String json) {
        return decode(bytes(json), new byte[0]);
    }

    private Tensor tensor(String datatype, String shape, String data) {
        return decode("{'inputs':[{'data':" + data + ",'name':'x','shape':" + shape + ",'datatype':'" + datatype
                        + "'}]}")
                .inputs()
                .get("x");
    }

    private static void assertRefused(Runnable request, int status, String reason) {
        assertThatThrownBy(request::run)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.status()).isEqualTo(status));
    }

    /** Sends a response's outputs back as inputs. */
    private Map<String, Tensor> echo(Map<String, Tensor> outputs, Set<String> binary) throws IOException {
        InferResponse response = new InferResponse("m", "1", null, LEG, outputs, binary);
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        response.writeJson(json);
        response.writeBinary(rest);
        assertThat((long) rest.size()).isEqualTo(response.binaryBytes());
        JsonObject document = STRICT.fromJson(json.toString(StandardCharsets.UTF_8), JsonObject.class);
        document.add("inputs", document.remove("outputs"));
        return decode(bytes(document.toString()), rest.toByteArray()).inputs();
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeSurvivesJsonAndBinary(Datatype type) throws IOException {
        byte[] noise = new byte[3 * 500 * type.elementType().byteSize()];
        new Random(type.name().hashCode()).nextBytes(noise);
        Tensor tensor = Tensor.copyOf(TensorType.of(type.elementType(), 3, 500), MemorySegment.ofArray(noise));
        Map<String, Tensor> back = echo(Map.of("json", tensor, "binary", tensor), Set.of("binary"));
        assertThat(back.get("binary")).isEqualTo(tensor);
        if (type.elementType().isFloat()) {
            // JSON has one NaN.
            assertThat(Arrays.equals(
                            back.get("json").cast(ElementType.FLOAT64).toDoubleArray(),
                            tensor.cast(ElementType.FLOAT64).toDoubleArray()))
                    .isTrue();
        } else {
            assertThat(back.get("json")).isEqualTo(tensor);
        }
    }

    @Test
    void scalarsEmptyTensorsAndLargeOnesSurvive() throws IOException {
        Map<String, Tensor> tensors = Map.of(
                "scalar", Tensor.scalar(7L),
                "empty", Tensor.of(new float[0], 0, 4),
                "large", Tensor.of(new SplittableRandom(1).ints(200_001).toArray()));
        assertThat(echo(tensors, Set.of())).isEqualTo(tensors);
        assertThat(echo(tensors, tensors.keySet())).isEqualTo(tensors);
    }

    @Test
    void binaryDataIsLittleEndianAndInTheOrderOfTheInputs() {
        InferRequest request = decode(bytes("""
                {'inputs':[{'name':'b','shape':[2],'datatype':'INT16','parameters':{'binary_data_size':4}},
                           {'name':'j','shape':[1],'datatype':'INT32','data':[5]},
                           {'name':'a','shape':[2],'datatype':'BOOL','parameters':{'binary_data_size':2}}]}"""), new byte[] {1, 2, -1, -1, 9, 0});
        assertThat(request.inputs())
                .isEqualTo(Map.of(
                        "b", Tensor.of(new short[] {0x201, -1}),
                        "j", Tensor.of(new int[] {5}),
                        "a", Tensor.of(new boolean[] {true, false})));
        assertThat(paid).isEqualTo(10);
    }

    @Test
    void dataMayBeNestedOrFlatAndNumbersMayBeSpeltAnyWay() {
        Tensor expected = Tensor.of(new long[] {1, 20, 3, -4}, 2, 2);
        assertThat(tensor("INT64", "[2,2]", "[1,20,3,-4]")).isEqualTo(expected);
        assertThat(tensor("INT64", "[2,2.0]", "[[1.0,2e1],[300e-2,-4]]")).isEqualTo(expected);
        assertThat(tensor("FP32", "[2,0]", "[[],[]]").shape()).containsExactly(2, 0);
        assertThat(tensor("UINT64", "[]", "[18446744073709551615]").toLongArray())
                .containsExactly(-1);
        assertThat(tensor("BOOL", "[3]", "[true,0,1]").toBooleanArray()).containsExactly(true, false, true);
        assertThat(tensor("FP32", "[4]", "[NaN,-Infinity,'Infinity',-0.0]"))
                .isEqualTo(Tensor.of(new float[] {Float.NaN, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, -0f}));
        assertThat(tensor("BF16", "[2]", "[1.00390625,1.01171875]")
                        .cast(ElementType.FLOAT32)
                        .toFloatArray())
                .as("ties go to even")
                .containsExactly(1f, 1.015625f);
    }

    @Test
    void anOutputsOwnWishOverridesTheRequests() {
        InferRequest request = decode("""
                \ufeff{'id':'é','parameters':{'binary_data_output':true,'timeout':1500,'priority':1},'inputs':[],'more':[1],
                 'outputs':[{'name':'b','parameters':{'binary_data':false}},{'name':'a','parameters':null}]}\r
                """);
        assertThat(request.id()).isEqualTo("é");
        assertThat(request.timeout()).isEqualTo(Duration.ofNanos(1_500_000));
        assertThat(request.outputs()).containsExactly(Map.entry("b", false), Map.entry("a", true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FP32   | [3]                     | [1,2]                  | takes 3 elements, but "data" has 2
            FP32   | [1]                     | [1,2]                  | takes 1 elements, but "data" has 2
            FP32   | [1000000,2000]          | [1]                    | takes 2000000000 elements
            FP32   | [2000000000,2000000000] | [1]                    | the shape is too large
            FP32   | [18446744073709551615]  | [1]                    | whole numbers from 0 to 2147483647
            FP32   | [-1]                    | [1]                    | whole numbers from 0
            FP32   | [1.5]                   | [1]                    | whole numbers from 0
            FP32   | ['1']                   | [1]                    | whole numbers from 0
            FP32   | 1                       | [1]                    | "shape" must be an array
            FP32   | [1]                     | 1                      | "data" must be an array
            FP32   | [1]                     | null                   | neither "data" nor
            FP32   | [2,2]                   | [[1,2,3],[4]]          | differ in length or depth
            FP32   | [3]                     | [1,[2,3]]              | differ in length or depth
            FP32   | [2,3]                   | [[1,2],[3,4],[5,6]]    | is nested as [3, 2]
            BYTES  | [1]                     | ['a']                  | "BYTES" is not supported
            """)
    void aShapeThatDisagreesIsRefusedBeforeAnythingIsAllocated(
            String datatype, String shape, String data, String reason) {
        assertRefused(() -> tensor(datatype, shape, data), 400, reason);
        assertThat(paid).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INT8   | 128
            INT8   | -129
            UINT8  | -1
            UINT8  | 256
            INT64  | 9223372036854775808
            UINT64 | 18446744073709551616
            INT32  | 1.5
            INT32  | NaN
            INT32  | true
            INT64  | 1e999999999
            INT64  | 1e-999999999
            BOOL   | 2
            FP16   | 70000
            FP32   | 1e39
            FP64   | 1e309
            FP32   | '1'
            FP32   | null
            FP32   | {}
            FP32   | 0x10
            """)
    void anElementThatItsTypeCannotHoldIsRefused(String datatype, String element) {
        assertRefused(() -> tensor(datatype, "[2]", "[0," + element + "]"), 400, "input \"x\": element 1 is");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                            | the body is empty
            {'inputs':[                                                   | it ends too early
            {inputs:[]}                                                   | unexpected text at line 1 column 3
            {'inputs':[]} {}                                              | not valid JSON
            []                                                            | must be a JSON object
            {}                                                            | "inputs" is missing
            {'inputs':[],'inputs':[]}                                     | twice in one object
            {'inputs':[1]}                                                | inputs[0] must be a JSON object
            {'inputs':[{}]}                                               | inputs[0]: "name" is missing
            {'inputs':[],'id':1}                                          | "id" must be a string
            {'inputs':[],'outputs':[{'name':'y'},{'name':'y'}]}           | asked for twice
            {'outputs':[{'name':'y','parameters':{'classification':1}}]}  | classification extension
            {'outputs':[{'name':'y','parameters':{'shared_memory_region':'r'}}]} | shared memory
            """)
    void aMalformedRequestIsRefused(String json, String reason) {
        assertRefused(() -> decode(json), 400, reason);
    }

    @Test
    void textAndNestingAreBounded() {
        String text = "'" + "a".repeat(2 << 20) + "'";
        assertRefused(() -> decode("{'id':" + text + "}"), 413, "1 MiB");
        assertRefused(() -> tensor("FP32", "[1]", "[" + text + "]"), 413, "1 MiB");
        assertRefused(() -> decode("{'a':" + "[".repeat(100_000)), 400, "Nesting limit");
        assertRefused(() -> tensor("FP32", "[1]", "[".repeat(100_000)), 400, "Nesting limit");
        assertRefused(() -> decode(new byte[] {'{', '"', -1, '"'}, new byte[0]), 400, "not UTF-8");
    }

    private InferRequest raw(byte[] body, Port... inputs) {
        return InferRequest.decode(
                Body.of(spool(body), Coding.IDENTITY, "0", LIMIT), List.of(inputs), size -> paid += size);
    }

    private static Port shorts(Dimension... dimensions) {
        return Port.named("x").withElementType(ElementType.INT16).withDimensions(List.of(dimensions));
    }

    @Test
    void aBodyWithoutJsonIsTheOnlyInputAndGetsBinaryOutputs() {
        Dimension open = Dimension.any();
        byte[] body = {1, 0, 2, 0, 3, 0, 4, 0};
        Tensor elements = Tensor.of(new short[] {1, 2, 3, 4});
        assertRefused(() -> raw(body, shorts(open, Dimension.of(3))), 400, "a multiple of 6 bytes, not 8");
        assertRefused(() -> raw(body, shorts(Dimension.of(2))), 400, "takes 4 bytes, not 8");
        assertRefused(() -> raw(body, shorts(open, open, open)), 400, "does not tell the shape");
        assertRefused(() -> raw(body, shorts(open), shorts(open)), 400, "has 2 inputs");
        assertRefused(() -> raw(body, Port.named("x")), 400, "declares no type");
        assertThat(paid).isZero();

        InferRequest request = raw(body, shorts(open, Dimension.of(2)));
        assertThat(request.inputs()).isEqualTo(Map.of("x", elements.reshape(2, 2)));
        assertThat(request.wantsBinary("y")).isTrue();
        assertThat(paid).isEqualTo(8);
        assertThat(raw(body, shorts(open, open)).inputs()).isEqualTo(Map.of("x", elements.reshape(1, 4)));
        assertThat(raw(body, shorts(Dimension.of(4))).inputs()).isEqualTo(Map.of("x", elements));
    }

    @Test
    void binaryDataWithoutItsHeaderIsToldOfIt() {
        for (byte[] data : List.of(new byte[] {0, 0, -128, 63}, new byte[] {0, 0, 0, 64})) {
            Body body = Body.of(spool(bytes("{'inputs':[]}"), data), Coding.IDENTITY, null, LIMIT);
            assertRefused(() -> InferRequest.decode(body, List.of(), _ -> {}), 400, Body.JSON_LENGTH);
        }
    }

    @Test
    void aByteOrderMarkAndWindowsLineEndsChangeNothing() {
        String json = """
                {'inputs':[
                {'name':'x','shape':[2],'datatype':'INT64','data':[9007199254740993,
                -1]}]}
                """;
        assertThat(decode("\ufeff" + json.replace("\n", "\r\n")).inputs())
                .isEqualTo(Map.of("x", Tensor.of(new long[] {9007199254740993L, -1})));
    }

    @Test
    void binarySizesMustAddUp() {
        String input = "{'inputs':[{'name':'x','shape':[%d],'datatype':'FP32','parameters':{'binary_data_size':%d}}]}";
        assertRefused(() -> decode(bytes(input.formatted(2, 4)), new byte[4]), 400, "takes 8 bytes");
        assertRefused(() -> decode(bytes(input.formatted(1, 4)), new byte[5]), 400, "but 5 follow");
        assertRefused(
                () -> decode(bytes(input.formatted(500_000_000, 2_000_000_000)), new byte[4]), 400, "but 4 follow");
        assertThat(paid).isZero();
        for (String length : List.of("-1", "3", "two")) {
            assertRefused(() -> Body.of(spool(bytes("{}")), Coding.IDENTITY, length, LIMIT), 400, Body.JSON_LENGTH);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "DEFLATE"})
    void aCompressedBodyIsHeldToTheLimitOnceDecompressed(Coding coding) throws IOException {
        Spool sent = spool();
        byte[] json = bytes("{'id':'a','inputs':[]}" + " ".repeat(100_000));
        try (OutputStream compressing = coding.encode(sent)) {
            compressing.write(json);
        }
        assertThat(InferRequest.decode(Body.of(sent, coding, null, json.length), List.of(), _ -> {})
                        .id())
                .isEqualTo("a");
        assertRefused(() -> Body.of(sent, coding, null, json.length - 1), 413, "once decompressed");
        assertRefused(() -> Body.of(spool(json), coding, null, LIMIT), 400, "Content-Encoding");
        Spool half = spool(sent.open().readNBytes((int) sent.size() / 2));
        assertRefused(() -> Body.of(half, coding, null, LIMIT), 400, "Content-Encoding");
    }

    @Test
    void binaryResponsesAreCompressedOnlyOnPurpose() {
        assertThat(Coding.choose(List.of("br", "deflate", "gzip"), false)).isEqualTo(Coding.DEFLATE);
        assertThat(Coding.choose(List.of("gzip", "deflate"), true)).isEqualTo(Coding.IDENTITY);
        assertThat(Coding.choose(List.of("gzip"), true)).isEqualTo(Coding.GZIP);
        assertRefused(() -> Coding.of("br"), 415, "gzip or deflate");
    }

    @Test
    void aDamagedRequestIsRefusedOrReadButNeverThrowsAnythingElse() {
        byte[] sound = bytes(
                "{'id':'a','inputs':[{'name':'x','shape':[2,2],'datatype':'INT32','data':[[1,2],[3,4e1]]}],'outputs':[{'name':'y'}]}");
        byte[] alphabet = bytes("[]{},:'-e.019 nt\\");
        int refused = 0;
        for (int seed = 0; seed < 5000; seed++) {
            Random random = new Random(seed);
            byte[] damaged = sound.clone();
            for (int i = random.nextInt(3); i >= 0; i--) {
                damaged[random.nextInt(damaged.length)] = alphabet[random.nextInt(alphabet.length)];
            }
            try {
                decode(damaged, new byte[0]);
            } catch (RuntimeException failure) {
                assertThat(failure).as("seed %d", seed).isInstanceOf(Refusal.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(2500, 4999);
    }
}

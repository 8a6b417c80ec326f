package dev.tensite.spark;

import static dev.tensite.spark.ModelFiles.BOOL;
import static dev.tensite.spark.ModelFiles.FLOAT16;
import static dev.tensite.spark.ModelFiles.FLOAT32;
import static dev.tensite.spark.ModelFiles.UINT8;
import static dev.tensite.spark.ModelFiles.port;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.BadRequestException;
import dev.tensite.Formula;
import dev.tensite.InvalidModelException;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Real jobs on two executor processes. They share the cluster, so the test that kills one comes last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final int SENTENCES = 48;
    private static final int PARTITIONS = 6;
    private static final int LAST = Integer.MAX_VALUE;

    private static SparkSession spark;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        spark = LocalCluster.start();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    @Order(LAST)
    void miniLmGivesTheSingleJvmResultsAlsoWhenAnExecutorDiesMidway() throws IOException {
        Path minilm = Path.of(System.getProperty("tensite.minilm"));
        Dataset<Row> sentences = spark.range(0, SENTENCES, 1, PARTITIONS)
                .selectExpr(
                        "id", "transform(sequence(0, 2 + id % 4), i -> 1000 + (id * 37 + i * 101) % 9000) input_ids")
                .selectExpr("*", "array_repeat(1, size(input_ids)) mask", "array_repeat(0, size(input_ids)) zeros");
        Dataset<Row> embedded = SparkModel.builder(minilm)
                .input("attention_mask", "mask")
                .input("token_type_ids", "zeros")
                .formula(ClusterTest::pooled)
                .load(spark)
                .transform(sentences)
                .select("id", "input_ids", "embedding");

        List<Row> undisturbed = embedded.collectAsList();
        assertThat(LocalCluster.countInLogs("started Tensite")).containsExactly(1L, 1L);
        assertThat(LocalCluster.countInLogs("loaded " + minilm.getFileName())).containsExactly(1L, 1L);
        assertThat(LocalCluster.countInLogs("--add-modules jdk.incubator.vector"))
                .as("advice to add the Vector API's flag, which Spark passes by itself")
                .containsOnly(0L);

        List<Row> disturbed = embedded.map(dyingAt(SENTENCES / 2 + 5), Encoders.row(embedded.schema()))
                .collectAsList();
        assertThat(LocalCluster.countInLogs("dying")).containsOnlyOnce(1L);

        try (Tensite runtime = Tensite.start();
                Model encoder = runtime.load(minilm);
                Model embedder = runtime.define(pooled(encoder))) {
            assertThat(undisturbed).hasSize(SENTENCES);
            assertThat(disturbed).hasSize(SENTENCES);
            for (int id = 0; id < SENTENCES; id++) {
                float[] expected = embedAlone(embedder, undisturbed.get(id).getList(1));
                for (Row row : List.of(undisturbed.get(id), disturbed.get(id))) {
                    assertThat(row.getLong(0)).isEqualTo(id);
                    assertThat(floats(row.getList(2))).containsExactly(expected, within(1e-5f));
                }
            }
        }
    }

    private static Formula pooled(Model encoder) {
        return Formula.of(
                encoder.inputs(),
                List.of(Port.named("embedding")),
                inputs -> Map.of(
                        "embedding",
                        encoder.call(inputs).get("last_hidden_state").mean(1)));
    }

    private static float[] embedAlone(Model embedder, List<Long> tokens) {
        long[] ones = new long[tokens.size()];
        Arrays.fill(ones, 1);
        return embedder.run(Map.of(
                        "input_ids",
                                Tensor.of(
                                        tokens.stream()
                                                .mapToLong(Long::longValue)
                                                .toArray(),
                                        1,
                                        ones.length),
                        "attention_mask", Tensor.of(ones, 1, ones.length),
                        "token_type_ids", Tensor.of(new long[ones.length], 1, ones.length)))
                .get(0)
                .toFloatArray();
    }

    private static float[] floats(List<Float> boxed) {
        float[] values = new float[boxed.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = boxed.get(i);
        }
        return values;
    }

    /** Ends the process without any clean-up, as SIGKILL does, in the middle of a partition. */
    private static MapFunction<Row, Row> dyingAt(long id) {
        return row -> {
            if (row.getLong(0) == id && TaskContext.get().attemptNumber() == 0) {
                System.err.println("dying");
                Runtime.getRuntime().halt(137);
            }
            return row;
        };
    }

    @Test
    void nullRowsGetNullsAndBadRowsGetTheirReason() throws IOException {
        Dataset<Row> rows = spark.sql("""
                SELECT * FROM VALUES (array(0, 2)), (NULL), (array(1, 7)), (array(1, NULL)), (array(2, 1)), (array(1)),
                    (array()) AS t(`my.ids`)""").coalesce(1);
        SparkModel.Builder builder = SparkModel.builder(ModelFiles.lookUp(folder, "lookup.onnx.data"))
                .input("ids", "my.ids");

        assertThat(builder.errorColumn("error")
                        .load(spark)
                        .transform(rows)
                        .drop("my.ids")
                        .toJSON()
                        .collectAsList())
                .satisfiesExactly(
                        row -> assertThat(row).isEqualTo("{\"found\":[10.0,30.0]}"),
                        row -> assertThat(row).isEqualTo("{}"),
                        row -> assertThat(row).startsWith("{\"error\"").contains("7"),
                        row -> assertThat(row).startsWith("{\"error\"").contains("my.ids", "null inside"),
                        row -> assertThat(row).isEqualTo("{\"found\":[30.0,20.0]}"),
                        row -> assertThat(row).isEqualTo("{\"found\":[20.0]}"),
                        row -> assertThat(row).isEqualTo("{\"found\":[]}"));
    }

    @Test
    void weightsUnderAnyNameAreShippedOnceNamed() throws IOException {
        SparkModel.Builder builder = SparkModel.builder(ModelFiles.lookUp(folder, "weights/table.bin"));
        assertThatThrownBy(() -> builder.load(spark))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContainingAll("weights/table.bin", "externalData");

        SparkModel model = builder.externalData("weights/table.bin").load(spark);
        FileUtils.cleanDirectory(folder.toFile());
        assertThat(model.transform(spark.sql("SELECT array(2.0, 0.0) ids"))
                        .first()
                        .<Float>getList(1))
                .containsExactly(30f, 10f);
    }

    @Test
    void everyKindOfColumnGoesInAndComesOut() throws IOException {
        Path file = ModelFiles.write(
                folder.resolve("kinds.onnx"),
                "node { op_type: 'Identity' input: 'image' output: 'pixels' }",
                "node { op_type: 'Neg' input: 'number' output: 'negated' }",
                "node { op_type: 'Not' input: 'flags' output: 'inverted' }",
                port("input", "image", UINT8, "batch", 2, 2),
                port("input", "number", FLOAT16, "batch"),
                port("input", "flags", BOOL, "batch", "rows", "columns"),
                port("output", "pixels", UINT8, "batch", 2, 2),
                port("output", "negated", FLOAT16, "batch"),
                port("output", "inverted", BOOL, "batch", "rows", "columns"));
        Dataset<Row> rows = spark.sql("""
                SELECT X'0001FEFF' image, 1.5 number, array(array(true), array(false)) flags,
                    named_struct('day', DATE'2020-02-29', 'tags', map('a', 'b')) other""");

        Dataset<Row> answered =
                SparkModel.builder(file).load(spark).transform(rows).drop("image", "number", "flags");

        assertThat(answered.schema().catalogString())
                .endsWith("pixels:array<array<smallint>>,negated:float,inverted:array<array<boolean>>>");
        assertThat(answered.toJSON().first().replace("\"", ""))
                .isEqualTo("{other:{day:2020-02-29,tags:{a:b}},pixels:[[0,1],[254,255]],negated:-1.5,"
                        + "inverted:[[false],[true]]}");
    }

    @Test
    void modelsBeyondTheIdleOnesAreClosedAndLoadedAgain() throws IOException {
        Path file = ModelFiles.write(
                folder.resolve("negate.onnx"),
                "node { op_type: 'Neg' input: 'x' output: 'y' }",
                port("input", "x", FLOAT32, "batch"),
                port("output", "y", FLOAT32, "batch"));
        int count = ResidentModels.MAX_IDLE + 1;
        Dataset<Row> chained = spark.range(0, 1, 1, 1).selectExpr("id + 1 y0");
        for (int i = 0; i < count; i++) {
            chained = SparkModel.builder(file)
                    .input("x", "y" + i)
                    .output("y", "y" + (i + 1))
                    .load(spark)
                    .transform(chained);
        }

        // One task has more models open than may stay, and of three runs two share an executor.
        for (int run = 0; run < 3; run++) {
            assertThat(chained.collectAsList().getFirst().getFloat(count)).isEqualTo(count % 2 == 0 ? 1f : -1f);
        }
        assertThat(LocalCluster.countInLogs("loaded negate.onnx")).anyMatch(loads -> loads > count);
    }

    @Test
    void mistakesAreFoundBeforeAJobStarts() throws IOException {
        Path file = ModelFiles.lookUp(folder, "lookup.onnx_data");
        SparkModel model = SparkModel.builder(file).load(spark);

        assertRefused(() -> model.transform(spark.sql("SELECT 1 tokens")), "\"ids\"", "[tokens]");
        assertRefused(() -> model.transform(spark.sql("SELECT array('a') ids")), "holds string");
        assertRefused(() -> model.transform(spark.sql("SELECT array(array(1)) ids")), "nested 1 deep");
        assertRefused(() -> model.transform(spark.sql("SELECT array(1) ids, 1 FOUND")), "\"found\" already");
        assertRefused(() -> SparkModel.builder(file).output("lost", "x").load(spark), "no output \"lost\"", "found");
        assertRefused(() -> SparkModel.builder(file).externalData("../x").load(spark), "leaves the model's folder");
        assertRefused(() -> SparkModel.builder(folder.resolve("no.onnx")).load(spark), "not a file on the driver");
        assertThat(ResidentModels.runtime().settings()).containsEntry("call_memory_mb", "200");
    }

    @Test
    void anOutputWithTheBatchOnALaterAxisIsNotCutIntoRows() throws IOException {
        Path file = ModelFiles.write(
                folder.resolve("state.onnx"),
                "node { op_type: 'Transpose' input: 'x' output: 'state' }",
                "node { op_type: 'Neg' input: 'x' output: 'y' }",
                port("input", "x", FLOAT32, "batch", 2),
                port("output", "state", FLOAT32, 2, "batch"),
                port("output", "y", FLOAT32, "batch", 2));
        Dataset<Row> rows = spark.sql("SELECT array(1, 2) x");

        assertRefused(() -> SparkModel.builder(file).load(spark), "state", "on a later axis", "withoutBatchAxis");
        assertThat(SparkModel.builder(file)
                        .output("y", "y")
                        .load(spark)
                        .transform(rows)
                        .columns())
                .containsExactly("x", "y");
    }

    private static void assertRefused(Runnable mistake, String... words) {
        assertThatThrownBy(mistake::run).isInstanceOf(BadRequestException.class).hasMessageContainingAll(words);
    }
}

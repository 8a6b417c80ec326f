package dev.tensite.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.launcher.Tensite;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** One task's work, without a cluster. */
class AnsweredRowsTest {
    private static final Dimension ANY = Dimension.any();

    private static Tensite runtime;

    private final List<TensorType> calls = new ArrayList<>();

    @BeforeAll
    static void start() {
        runtime = Tensite.start();
    }

    @AfterAll
    static void stop() {
        runtime.close();
    }

    @Test
    void rowsOfEqualLengthShareACallAndKeepTheirOrder() {
        List<Row> rows = IntStream.range(0, 1000)
                .mapToObj(i -> row(Collections.nCopies(1 + i % 5, i).toArray()))
                .toList();

        List<Row> answered = answer(negating(ElementType.FLOAT32, ANY, ANY), "array<int>", 10, rows);

        for (int i = 0; i < rows.size(); i++) {
            assertThat((float[]) answered.get(i).get(1)).hasSize(1 + i % 5).containsOnly(-(float) i);
        }
        assertThat(calls).hasSizeLessThan(115).allMatch(call -> call.extent(0) <= 10);
    }

    @Test
    void aFixedBatchIsFilledUp() {
        List<Row> rows = List.of(row(1), row(2), row(3), row(4));

        List<Row> answered = answer(negating(ElementType.INT32, Dimension.of(3), ANY), "array<int>", 32, rows);

        assertThat(answered).extracting(row -> ((int[]) row.get(1))[0]).containsExactly(-1, -2, -3, -4);
        assertThat(calls).extracting(call -> call.extent(0)).containsExactly(3, 3);
    }

    @Test
    void misshapenRowsSayWhy() {
        Port input = input(ElementType.INT8, ANY, Dimension.of(2), ANY);
        List<Row> nested = List.of(
                row(array(1.0), array(-0.0)),
                row(array(1.0), array(1.0, 2.0)),
                row(array(1.0)),
                row(array(1.5), array(1.0)),
                row(array(Double.NaN), array(1.0)),
                row(array(128.0), array(1.0)),
                row(array(1.0), null));

        assertThat(answer(negating(input), "array<array<double>>", 32, nested))
                .extracting(row -> row.getString(2))
                .containsExactly(
                        null,
                        "column \"x\" is ragged: it has arrays of 1 and of 2",
                        "column \"x\" has the shape [1, 1] but input \"x\" wants [2, any]",
                        "column \"x\" holds 1.5, which is no int8",
                        "column \"x\" holds NaN, which is no int8",
                        "column \"x\" holds 128, which is no int8",
                        "column \"x\" has a null inside its array");

        List<Row> flat = answer(negating(input), "array<int>", 32, List.of(row(1, 2, 3, 4), row(1, 2, 3)));
        assertThat(flat.get(0).get(1)).isEqualTo(new Object[] {new byte[] {-1, -2}, new byte[] {-3, -4}});
        assertThat(flat.get(1).getString(2)).contains("[3]", "[2, any]");
    }

    @Test
    void withoutAnErrorColumnAMisshapenRowFailsTheTask() {
        Model model = negating(ElementType.FLOAT32, ANY, Dimension.of(2));
        Layout layout = layout(model, "array<int>", Batching.of(model.inputs(), 8), null);

        assertThatThrownBy(() -> new AnsweredRows(List.of(row(1)).iterator(), layout, model).next())
                .isInstanceOf(BadRequestException.class)
                .hasMessageContainingAll("column \"x\"", "wants [2]", "errorColumn");
    }

    @Test
    void anOutputWithoutABatchAxisNeedsACallForEachRow() {
        Model transposing = define(input(ElementType.INT32, ANY, ANY), x -> x.transpose(1, 0));
        assertThatThrownBy(() -> answer(transposing, "array<int>", 8, List.of(row(1, 2))))
                .hasMessageContainingAll("int32[2,1] for 1 rows", "withoutBatchAxis");

        Layout layout = layout(transposing, "array<array<int>>", Batching.NO_AXIS, null);
        Row answered = new AnsweredRows(List.of(row(array(1, 2))).iterator(), layout, transposing).next();
        assertThat(answered.get(1)).isEqualTo(new Object[] {new int[] {1}, new int[] {2}});
    }

    @Test
    void largeAnswersShortenTheWindow() {
        Tensor megabyte = Tensor.of(new float[1 << 18]);
        Model widening = define(input(ElementType.FLOAT32, ANY, Dimension.of(1)), x -> x.add(megabyte));
        AtomicInteger read = new AtomicInteger();
        Iterator<Row> endless =
                Stream.generate(() -> row(read.incrementAndGet())).iterator();
        Layout layout = layout(widening, "array<int>", Batching.of(widening.inputs(), 4), null);

        AnsweredRows answered = new AnsweredRows(endless, layout, widening);
        for (int taken = 1; taken <= 50; taken++) {
            answered.next();
            assertThat(read.get() - taken).isLessThanOrEqualTo(17);
        }
    }

    @Test
    void largeColumnsThatOnlyPassThroughShortenTheWindow() {
        Model model = negating(ElementType.FLOAT32, ANY, Dimension.of(1));
        Layout layout = layout(model, "array<int>", Batching.of(model.inputs(), 4), null);
        byte[] megabyte = new byte[1 << 20];
        Object pages = array("", "a".repeat(1 << 20));
        Object vector = array(Collections.nCopies(1 << 16, 1f).toArray());
        Object files = CollectionConverters.asScala(Map.of("photo", RowFactory.create(1, megabyte)));
        for (Object large : List.of(megabyte, pages, vector, files)) {
            AtomicInteger read = new AtomicInteger();
            Iterator<Row> endless = Stream.generate(() -> RowFactory.create(array(read.incrementAndGet()), large))
                    .iterator();
            AnsweredRows answered = new AnsweredRows(endless, layout, model);
            for (int taken = 1; taken <= 30; taken++) {
                assertThat(answered.next().get(1)).isSameAs(large);
                assertThat(read.get() - taken).isLessThanOrEqualTo(17);
            }
        }
    }

    @Test
    void aNumberIsRoundedButNotToInfinity() {
        Model model = negating(ElementType.FLOAT16, ANY, ANY);
        List<Row> answered =
                answer(model, "array<double>", 8, List.of(row(2049.0, Double.NEGATIVE_INFINITY), row(1.0, 70_000.0)));

        assertThat((float[]) answered.get(0).get(1)).containsExactly(-2048f, Float.POSITIVE_INFINITY);
        assertThat(answered.get(1).getString(2)).isEqualTo("column \"x\" holds 70000.0, which is no float16");
    }

    private List<Row> answer(Model model, String columnType, int batchSize, List<Row> rows) {
        Layout layout = layout(model, columnType, Batching.of(model.inputs(), batchSize), "error");
        List<Row> answered = new ArrayList<>();
        new AnsweredRows(rows.iterator(), layout, recording(model)).forEachRemaining(answered::add);
        return answered;
    }

    private Model recording(Model model) {
        return (Model) Proxy.newProxyInstance(
                Model.class.getClassLoader(), new Class<?>[] {Model.class}, (_, method, arguments) -> {
                    if (method.getName().equals("run")) {
                        calls.add(((Tensor) ((Map<?, ?>) arguments[0]).get("x")).type());
                    }
                    return method.invoke(model, arguments);
                });
    }

    private static Layout layout(Model model, String columnType, Batching batching, String errorColumn) {
        StructType schema = StructType.fromDDL("x " + columnType);
        return new Layout(
                List.of(InputColumn.of(model.inputs().getFirst(), "x", schema, batching.hasAxis())),
                Signature.outputs(model, Map.of(), batching.hasAxis()),
                batching,
                errorColumn);
    }

    private static Model negating(ElementType type, Dimension... dimensions) {
        return negating(input(type, dimensions));
    }

    private static Model negating(Port input) {
        return define(input, Expr::neg);
    }

    private static Model define(Port input, UnaryOperator<Expr> body) {
        return runtime.define(
                Formula.of(List.of(input), List.of(Port.named("y")), in -> Map.of("y", body.apply(in.get("x")))));
    }

    private static Port input(ElementType type, Dimension... dimensions) {
        return Port.named("x").withElementType(type).withDimensions(List.of(dimensions));
    }

    private static Row row(Object... elements) {
        return RowFactory.create(array(elements));
    }

    private static Object array(Object... elements) {
        return CollectionConverters.asScala(Arrays.asList(elements));
    }
}

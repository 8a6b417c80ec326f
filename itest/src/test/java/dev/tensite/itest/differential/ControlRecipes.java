package dev.tensite.itest.differential;

import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.INT64;
import static dev.tensite.formats.onnx.testing.NodeBuilder.node;

import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import java.util.List;
import java.util.function.Consumer;

/** Random loops, scans and reversals. */
final class ControlRecipes {
    static final List<Consumer<RandomGraph>> ALL =
            List.of(ControlRecipes::loop, ControlRecipes::scan, ControlRecipes::reversal);

    private ControlRecipes() {}

    private static void loop(RandomGraph g) {
        Known x = g.real(1, 3);
        GraphBuilder body =
                new GraphBuilder().input("trip", INT64).input("go", BOOL).inputs("state");
        body.weight("last", Tensor.scalar((long) g.dice.between(0, 3)))
                .add(
                        g.dice.chance(0.5)
                                ? node("Less", "trip", "last").to("more")
                                : node("Identity", "go").to("more"))
                .add(
                        node("Cast", "trip").with("to", x.type()).to("shift"),
                        node("Sub", "state", "shift").to("moved"))
                .add(
                        node("Tanh", "moved").to("squashed"),
                        node("ReduceMax", "state").to("peak"))
                .add(
                        g.dice.chance(0.3)
                                ? node("Concat", "state", "squashed")
                                        .with("axis", 0)
                                        .to("next")
                                : node("Identity", "squashed").to("next"))
                .outputs("more", "next", "peak");
        Known trips = g.given(Tensor.scalar((long) g.dice.between(1, 4)), 0.3);
        g.node("Loop", trips, g.given(Tensor.scalar(true), 0.3), x)
                .with("body", body)
                .add(2);
    }

    private static void scan(RandomGraph g) {
        g.require(g.opset >= 11);
        Known x = g.real(1, 4);
        int axis = g.dice.between(0, x.rank() - 1);
        GraphBuilder body = new GraphBuilder()
                .inputs("state", "item")
                .add(
                        node("Max", "state", "item").to("next"),
                        node("Sub", "item", "state").to("step"))
                .outputs("next", "step");
        g.node("Scan", g.weight(x, Shapes.splice(x.shape(), axis, axis + 1)), x)
                .with("body", body)
                .with("num_scan_inputs", 1)
                .with("scan_input_axes", new int[] {axis})
                .maybe(1, "scan_input_directions", new int[] {1})
                .maybe(1, "scan_output_axes", new int[] {g.dice.axis(x.rank())})
                .maybe(1, "scan_output_directions", new int[] {1})
                .add(2);
    }

    private static void reversal(RandomGraph g) {
        Known x = g.real(3, 3);
        int time = g.dice.flag();
        Known lengths = g.fresh(INT64, 1, x.extent(time), x.extent(1 - time));
        g.node("ReverseSequence", x, lengths)
                .with("time_axis", time)
                .with("batch_axis", 1 - time)
                .add();
    }
}

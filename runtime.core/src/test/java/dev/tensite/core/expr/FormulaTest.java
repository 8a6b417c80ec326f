package dev.tensite.core.expr;

import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.testing.Fixtures;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

final class FormulaTest {
    private static final Tensor MATRIX = Tensor.of(new float[][] {{1, 2, 3}, {4, 5, 6}});

    private final CountingSite site = new CountingSite("cpu", "1");
    private final SiteRegistry registry = new SiteRegistry();
    private final LocalRuntime runtime = Fixtures.runtime(registry);

    FormulaTest() {
        registry.add(site);
    }

    private Tensor of(Tensor input, UnaryOperator<Expr> body) {
        try (Model model = runtime.define(Formula.of(body))) {
            return model.run(input).get("result");
        }
    }

    @Test
    void computesALayer() {
        Model layer = runtime.define(Formula.of((a, b, c) -> a.matmul(b).add(c).relu()));

        Result result = layer.run(MATRIX, Tensor.of(new float[][] {{1, 0}, {0, 1}, {1, -1}}), vector(-5, 2));

        assertThat(result.get(0).toFloatRows()).isDeepEqualTo(new float[][] {{0, 1}, {5, 1}});
        assertThat(result.route().site()).isEqualTo("cpu");
    }

    @Test
    void arithmeticBroadcasts() {
        Tensor column = Tensor.of(new float[] {2, 4}, 2, 1);
        assertThat(of(MATRIX, a -> a.div(column)).toFloatArray()).containsExactly(.5f, 1, 1.5f, 1, 1.25f, 1.5f);
        assertThat(of(MATRIX, a -> a.neg().rem(column)).toFloatArray()).containsExactly(-1, -0f, -1, -0f, -1, -2);
        assertThat(of(MATRIX, a -> a.pow(2).sub(a).mul(0.5)).toFloatArray()).containsExactly(0, 1, 3, 6, 10, 15);
        assertThat(of(vector(4), a -> a.constant(Tensor.scalar(1f)).div(a.sqrt())))
                .isEqualTo(vector(.5f));
        assertThat(of(vector(-3, 0, 9), a -> a.clip(-1, 2))).isEqualTo(vector(-1, 0, 2));
        assertThat(of(Tensor.of(new long[] {7, -7}), a -> a.div(2)).toLongArray())
                .containsExactly(3, -3);
    }

    @Test
    void functionsMatchTheirDefinitions() {
        float x = 0.7f;
        assertThat(of(vector(x), Expr::exp)).isEqualTo(vector((float) Math.exp(x)));
        assertThat(of(vector(x), Expr::sin)).isEqualTo(vector((float) Math.sin(x)));
        assertThat(of(vector(x), Expr::cos)).isEqualTo(vector((float) Math.cos(x)));
        assertThat(of(vector(0), Expr::sigmoid)).isEqualTo(vector(.5f));
        assertThat(of(vector(900, 900, 900, 900), a -> a.softmax(-1))).isEqualTo(vector(.25f, .25f, .25f, .25f));
    }

    @Test
    void reductionsDropTheirAxes() {
        assertThat(of(MATRIX, Expr::sum)).isEqualTo(Tensor.scalar(21f));
        assertThat(of(MATRIX, a -> a.sum(0))).isEqualTo(vector(5, 7, 9));
        assertThat(of(MATRIX, a -> a.mean(-1))).isEqualTo(vector(2, 5));
        assertThat(of(MATRIX, a -> a.min(1))).isEqualTo(vector(1, 4));
        assertThat(of(MATRIX, a -> a.max(1, 0))).isEqualTo(Tensor.scalar(6f));
        assertThat(of(vector(3, 4), Expr::norm)).isEqualTo(Tensor.scalar(5f));
        assertThat(of(MATRIX, a -> a.dot(a))).isEqualTo(vector(14, 77));
        assertThat(of(vector(1, 2), a -> a.dot(a))).isEqualTo(Tensor.scalar(5f));
        assertThat(of(vector(1, 1), a -> a.matmul(MATRIX))).isEqualTo(vector(5, 7, 9));
    }

    @Test
    void movesData() {
        assertThat(of(MATRIX, a -> a.transpose().slice(0, 1, 99)).toFloatRows()).isDeepEqualTo(new float[][] {
            {2, 5}, {3, 6}
        });
        assertThat(of(MATRIX, a -> a.slice(1, -2, -1).reshape(-1))).isEqualTo(vector(2, 5));
        assertThat(of(MATRIX, a -> a.slice(1, 2, 1)).shape()).containsExactly(2, 0);
        assertThat(of(vector(1.9f, -1.9f), a -> a.cast(ElementType.INT32)).toIntArray())
                .containsExactly(1, -1);
    }

    @Test
    void misfitsNameBothOperands() {
        assertThatThrownBy(() -> of(MATRIX, a -> a.add(vector(1, 2))))
                .isInstanceOf(BadRequestException.class)
                .hasMessage("shapes [2,3] and [2] do not broadcast");
        assertThatThrownBy(() -> of(MATRIX, a -> a.add(Tensor.scalar(1L))))
                .hasMessage("add of float32[2,3] and int64[] needs one element type");
        assertThatThrownBy(() -> of(MATRIX, a -> a.matmul(a))).hasMessageContaining("float32[2,3] and float32[2,3]");
        assertThatThrownBy(() -> of(Tensor.scalar(3), a -> a.mul(0.5))).hasMessageContaining("0.5 is no int32");
    }

    @Test
    void anExpressionCannotOutliveItsLambda() {
        AtomicReference<Expr> kept = new AtomicReference<>();
        of(MATRIX, a -> kept.updateAndGet(_ -> a));

        assertThatThrownBy(() -> of(MATRIX, a -> a.add(kept.get()))).hasMessageContaining("kept from another run");
    }

    @Test
    void aCalledModelJoinsTheProgramAndOutlivesItsClosing() {
        ByteBuffer weight =
                ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()).putFloat(10);
        Model inner = runtime.load(weight.array());
        Model outer = runtime.define(
                Formula.of(a -> inner.call(Map.of("x", a)).get("y").mul(2)));

        assertThat(outer.run(vector(1)).get(0)).isEqualTo(vector(22));
        assertThat(site.ran).hasSize(1);

        inner.close();
        assertThat(outer.run(vector(1, 2)).get(0)).isEqualTo(vector(22, 24));
        assertThat(site.released).isEmpty();
        outer.close();
        assertThat(site.released).hasSize(2);
    }
}

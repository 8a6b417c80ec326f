package dev.tensite.bench.targets;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.Rounds;
import dev.tensite.commands.cases.Tolerance;

/** A float matrix product beside OpenBLAS. Both operands are inputs, so both sides pack them on every call. */
record ProductRace(OpenBlas blas, int rows, int depth, int columns, Target target) implements Race {
    private static final Tolerance TOLERANCE = new Tolerance.ByNorm(1e-5, 1e-5);

    @Override
    public String name() {
        return "matmul " + rows + "x" + depth + "x" + columns;
    }

    @Override
    public void rehearse(TensorRuntime runtime) {
        try (Model model = product(runtime)) {
            model.run(Jobs.random(1, rows, depth), Jobs.random(2, depth, columns));
        }
    }

    @Override
    public long operations() {
        return 2L * rows * depth * columns;
    }

    @Override
    public Rounds.Comparison run(TensorRuntime runtime, int threads, Rounds method) throws InterruptedException {
        Tensor left = Jobs.random(1, rows, depth);
        Tensor right = Jobs.random(2, depth, columns);
        blas.setThreads(threads);
        try (Model model = product(runtime);
                OpenBlas.Product theirs = blas.bind(left, right)) {
            model.run(left, right);
            Rounds.awaitQuiet();
            Rounds.Comparison times = method.compare(() -> model.run(left, right), theirs);
            Race.requireAgreement(TOLERANCE.difference(model.run(left, right).get(0), theirs.result()));
            return times;
        }
    }

    private static Model product(TensorRuntime runtime) {
        return runtime.define(Formula.of((left, right) -> left.matmul(right)));
    }
}

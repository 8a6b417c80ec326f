package dev.tensite.commands.cases;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Elements;
import dev.tensite.commands.report.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How far a float output may be from the expected one. Integers must be equal, and NaN equals NaN. */
public sealed interface Tolerance {
    /** Reads a case's {@code data.json}, if it has one. */
    static Tolerance read(Path file) {
        record Stated(
                @Nullable Double rtol,
                @Nullable Double atol,
                @Nullable Double maxError,
                @Nullable Double maxRowError) {}
        if (Files.notExists(file)) {
            return PerElement.DEFAULT;
        }
        Stated stated;
        try {
            stated = new GsonBuilder()
                    .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
                    .create()
                    .getAdapter(Stated.class)
                    .fromJson(Files.readString(file));
        } catch (IOException | JsonParseException | IllegalStateException | NumberFormatException failure) {
            throw new BadRequestException(file + " is no JSON object of tolerances: " + failure.getMessage(), failure);
        }
        if (stated == null) {
            throw new BadRequestException(file + " is no JSON object of tolerances");
        }
        if (stated.maxError == null && stated.maxRowError == null) {
            return new PerElement(
                    Objects.requireNonNullElse(stated.rtol, PerElement.DEFAULT.rtol()),
                    Objects.requireNonNullElse(stated.atol, PerElement.DEFAULT.atol()));
        }
        return new ByNorm(
                Objects.requireNonNullElse(stated.maxError, Double.POSITIVE_INFINITY),
                Objects.requireNonNullElse(stated.maxRowError, Double.POSITIVE_INFINITY));
    }

    /** Says how the tensors differ; empty if they agree. */
    default Optional<String> difference(Tensor actual, Tensor expected) {
        if (!actual.type().equals(expected.type())) {
            return Optional.of("is " + actual.type() + " but " + expected.type() + " is expected");
        }
        if (expected.elementType().isFloat()) {
            return floatDifference(actual, expected);
        }
        long[] got = actual.cast(ElementType.INT64).toLongArray();
        long[] wanted = expected.cast(ElementType.INT64).toLongArray();
        return mismatches(actual, expected, index -> got[index] != wanted[index]);
    }

    /** As {@link #difference}, for float tensors of one type and shape. */
    Optional<String> floatDifference(Tensor actual, Tensor expected);

    private static Optional<String> mismatches(Tensor actual, Tensor expected, IntPredicate differs) {
        IntSummaryStatistics wrong =
                IntStream.range(0, (int) expected.size()).filter(differs).summaryStatistics();
        if (wrong.getCount() == 0) {
            return Optional.empty();
        }
        int first = wrong.getMin();
        return Optional.of("differs in " + wrong.getCount() + " of " + Figures.count(expected.size(), "element")
                + ", first at " + Elements.position(expected, first) + ": " + Elements.at(actual, first)
                + " but " + Elements.at(expected, first) + " is expected");
    }

    /** No tolerance bridges the way to an infinity or NaN. */
    private static boolean isClose(double actual, double expected, double allowed) {
        if (Double.isFinite(actual) && Double.isFinite(expected)) {
            return Math.abs(actual - expected) <= allowed;
        }
        return Double.compare(actual, expected) == 0;
    }

    /** Each element may be off by {@code atol + rtol * |expected|}. */
    record PerElement(double rtol, double atol) implements Tolerance {
        /** What ONNX's own test runner allows. */
        static final PerElement DEFAULT = new PerElement(1e-3, 1e-7);

        @Override
        public Optional<String> floatDifference(Tensor actual, Tensor expected) {
            double[] got = Elements.doubles(actual);
            double[] wanted = Elements.doubles(expected);
            return mismatches(actual, expected, i -> !isClose(got[i], wanted[i], atol + rtol * Math.abs(wanted[i])));
        }
    }

    /**
     * Bounds the relative L2 error of the whole output and of each row along its last axis. It suits models with
     * rounding steps in them, where single elements jump.
     */
    record ByNorm(double maxError, double maxRowError) implements Tolerance {
        @Override
        public Optional<String> floatDifference(Tensor actual, Tensor expected) {
            double[] got = Elements.doubles(actual);
            double[] wanted = Elements.doubles(expected);
            int rowLength = expected.rank() == 0 ? 1 : expected.type().extent(-1);
            return mismatches(actual, expected, i -> !isClose(got[i], wanted[i], Double.POSITIVE_INFINITY))
                    .or(() -> excess(relativeError(got, wanted, 0, wanted.length), maxError, "as a whole"))
                    .or(() -> excess(worstRow(got, wanted, rowLength), maxRowError, "in its worst row"));
        }

        private static Optional<String> excess(double error, double bound, String where) {
            if (error <= bound) {
                return Optional.empty();
            }
            return Optional.of("has a relative error of " + Figures.brief(error) + " " + where + " but at most "
                    + Figures.brief(bound) + " is allowed");
        }

        private static double worstRow(double[] got, double[] wanted, int rowLength) {
            double worst = 0;
            for (int start = 0; start < wanted.length; start += rowLength) {
                worst = Math.max(worst, relativeError(got, wanted, start, start + rowLength));
            }
            return worst;
        }

        private static double relativeError(double[] got, double[] wanted, int from, int to) {
            double error = 0;
            double norm = 0;
            for (int i = from; i < to; i++) {
                if (Double.isFinite(wanted[i])) {
                    error += (got[i] - wanted[i]) * (got[i] - wanted[i]);
                    norm += wanted[i] * wanted[i];
                }
            }
            return error == 0 ? 0 : Math.sqrt(error / norm);
        }
    }
}

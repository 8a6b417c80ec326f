package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows with the model's outputs appended. It reads a window of rows ahead and batches those of equal
 * shapes. Nothing is padded, since padding changes the answers of a model that has no mask for it.
 */
final class AnsweredRows implements Iterator<Row> {
    /** Enough for texts of a hundred different lengths to fill most of their batches. */
    private static final int WINDOW_BATCHES = 64;

    private static final int MAX_WINDOW_ROWS = 65_536;
    private static final long MAX_WINDOW_BYTES = 16 << 20;

    private final Iterator<Row> rows;
    private final Layout layout;
    private final Model model;
    private final RunOptions wanted;
    private final Deque<Pending> window = new ArrayDeque<>();

    /** The largest answer so far. While it is unknown, a window is one batch. */
    private long answerBytes = MAX_WINDOW_BYTES;

    private boolean answeredAny;

    private static final class Pending {
        final Row row;
        List<Tensor> inputs = List.of();
        List<Tensor> outputs = List.of();

        @Nullable
        String error;

        Pending(Row row) {
            this.row = row;
        }
    }

    AnsweredRows(Iterator<Row> rows, Layout layout, Model model) {
        this.rows = rows;
        this.layout = layout;
        this.model = model;
        String[] names = layout.outputs().stream().map(OutputColumn::name).toArray(String[]::new);
        this.wanted = RunOptions.builder().outputs(names).build();
    }

    @Override
    public boolean hasNext() {
        return !window.isEmpty() || rows.hasNext();
    }

    @Override
    public Row next() {
        if (window.isEmpty()) {
            fillWindow();
            answerWindow();
        }
        return extend(window.removeFirst());
    }

    private void fillWindow() {
        int batch = layout.batching().rows();
        long mostRows = Math.min((long) batch * WINDOW_BATCHES, MAX_WINDOW_ROWS);
        long bytes = 0;
        while (rows.hasNext() && (window.size() < batch || (window.size() < mostRows && bytes < MAX_WINDOW_BYTES))) {
            Pending pending = read(rows.next());
            window.add(pending);
            bytes += RowSize.of(pending.row) + bytesOf(pending.inputs) + answerBytes;
        }
    }

    private Pending read(Row row) {
        Pending pending = new Pending(row);
        if (layout.inputs().stream().noneMatch(input -> row.isNullAt(input.index()))) {
            try {
                pending.inputs = layout.inputs().stream()
                        .map(input -> input.read(row.get(input.index())))
                        .toList();
            } catch (BadRequestException misshapen) {
                reject(pending, misshapen);
            }
        }
        return pending;
    }

    private void answerWindow() {
        Map<List<TensorType>, List<Pending>> byShape = new LinkedHashMap<>();
        for (Pending pending : window) {
            if (!pending.inputs.isEmpty()) {
                List<TensorType> types =
                        pending.inputs.stream().map(Tensor::type).toList();
                byShape.computeIfAbsent(types, _ -> new ArrayList<>()).add(pending);
            }
        }
        for (List<Pending> alike : byShape.values()) {
            alike.stream()
                    .gather(Gatherers.windowFixed(layout.batching().rows()))
                    .forEachOrdered(this::answer);
        }
    }

    /** A refused batch is halved until the rows at fault stand alone, so that they cost no other row its answer. */
    private void answer(List<Pending> batch) {
        Result result;
        try {
            result = model.run(stack(batch), wanted);
        } catch (BadRequestException refusal) {
            if (batch.size() == 1) {
                reject(batch.getFirst(), refusal);
            } else {
                answer(batch.subList(0, batch.size() / 2));
                answer(batch.subList(batch.size() / 2, batch.size()));
            }
            return;
        }
        distribute(result, batch);
    }

    private Map<String, Tensor> stack(List<Pending> batch) {
        Map<String, Tensor> inputs = new HashMap<>();
        for (int i = 0; i < layout.inputs().size(); i++) {
            int position = i;
            List<Tensor> cells =
                    batch.stream().map(pending -> pending.inputs.get(position)).toList();
            inputs.put(layout.inputs().get(i).name(), layout.batching().stack(cells));
        }
        return inputs;
    }

    private void distribute(Result result, List<Pending> batch) {
        List<List<Tensor>> columns = layout.outputs().stream()
                .map(output -> layout.batching().split(output.name(), result.get(output.name()), batch.size()))
                .toList();
        for (int i = 0; i < batch.size(); i++) {
            int position = i;
            batch.get(i).outputs =
                    columns.stream().map(cells -> cells.get(position)).toList();
        }
        answerBytes = Math.max(answeredAny ? answerBytes : 0, bytesOf(batch.getFirst().outputs));
        answeredAny = true;
    }

    private void reject(Pending pending, BadRequestException cause) {
        if (layout.errorColumn() == null) {
            throw new BadRequestException(
                    "model \"" + model.name() + "\" cannot take a row: " + cause.getMessage()
                            + "; to keep such rows and go on, use SparkModel.Builder.errorColumn",
                    cause);
        }
        pending.error = cause.getMessage();
    }

    private Row extend(Pending pending) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int i = 0; i < pending.row.length(); i++) {
            cells.add(pending.row.get(i));
        }
        for (int i = 0; i < layout.outputs().size(); i++) {
            cells.add(pending.outputs.isEmpty() ? null : layout.outputs().get(i).write(pending.outputs.get(i)));
        }
        if (layout.errorColumn() != null) {
            cells.add(pending.error);
        }
        return RowFactory.create(cells.toArray());
    }

    private static long bytesOf(List<Tensor> tensors) {
        return tensors.stream().mapToLong(tensor -> tensor.type().byteSize()).sum();
    }
}

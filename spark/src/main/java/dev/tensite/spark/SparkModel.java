package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Port;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A model that has been shipped to a Spark cluster. It appends its outputs to the rows of a DataFrame, which it runs in
 * batches along the model's first axis. Immutable.
 *
 * {@snippet :
 * SparkModel classifier = SparkModel.builder(Path.of("model.onnx"))
 *         .input("pixel_values", "image")
 *         .output("logits", "scores")
 *         .load(spark);
 * Dataset<Row> scored = classifier.transform(images);
 * }
 */
public final class SparkModel {
    private final Shipment shipment;
    private final List<Port> inputs;
    private final Map<String, String> inputColumns;
    private final List<OutputColumn> outputs;
    private final Batching batching;
    private final @Nullable String errorColumn;

    private SparkModel(Builder builder, Shipment shipment, Model model) {
        this.shipment = shipment;
        this.inputs = Signature.inputs(model, builder.inputColumns.keySet(), builder.batchAxis);
        this.inputColumns = Map.copyOf(builder.inputColumns);
        this.outputs = Signature.outputs(model, builder.outputColumns, builder.batchAxis);
        this.batching = builder.batchAxis ? Batching.of(inputs, builder.batchSize) : Batching.NO_AXIS;
        this.errorColumn = builder.errorColumn;
        if (batching.rows() > 1) {
            Signature.requireBatchFirst(model, inputs, outputs);
        }
    }

    /** Starts from an ONNX file on the driver's disk. The executors need no access to it. */
    public static Builder builder(Path model) {
        return new Builder(model);
    }

    /**
     * Returns the rows, in their order and partitions, with a further column for each output. A row that has null in an
     * input's column gets null outputs. For other unusable rows, see {@link Builder#errorColumn}.
     *
     * @throws BadRequestException if an input's column is missing or of an unusable type, or an output's exists already
     */
    public Dataset<Row> transform(Dataset<Row> rows) {
        StructType schema = rows.schema();
        List<InputColumn> columns = inputs.stream()
                .map(port -> InputColumn.of(
                        port, inputColumns.getOrDefault(port.name(), port.name()), schema, batching.hasAxis()))
                .toList();
        Layout layout = new Layout(columns, outputs, batching, errorColumn);
        return rows.mapPartitions(task(shipment, layout), Encoders.row(layout.extend(schema)));
    }

    private static MapPartitionsFunction<Row, Row> task(Shipment shipment, Layout layout) {
        return rows -> rows.hasNext() ? new AnsweredRows(rows, layout, ResidentModels.forTask(shipment)) : rows;
    }

    /** Collects how a model meets a DataFrame. */
    public static final class Builder {
        private static final int DEFAULT_BATCH_SIZE = 32;
        private static final int MAX_BATCH_SIZE = 65_536;

        private final Path model;
        private final List<String> externalData = new ArrayList<>();
        private final Map<String, String> inputColumns = new LinkedHashMap<>();
        private final Map<String, String> outputColumns = new LinkedHashMap<>();
        private int batchSize = DEFAULT_BATCH_SIZE;
        private boolean batchAxis = true;
        private String site = LoadOptions.defaults().site();
        private @Nullable String errorColumn;
        private @Nullable Function<Model, Formula> formula;

        private Builder(Path model) {
            this.model = Objects.requireNonNull(model, "model");
        }

        /** Feeds an input from a column. By default each required input reads the column of its own name. */
        public Builder input(String name, String column) {
            inputColumns.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(column, "column"));
            return this;
        }

        /** Appends an output as a column. Without any call of this, every output is appended under its own name. */
        public Builder output(String name, String column) {
            outputColumns.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(column, "column"));
            return this;
        }

        /** The most rows in one call, 32 by default. A model that fixes its first extent gets that many instead. */
        public Builder batchSize(int rows) {
            if (rows < 1 || rows > MAX_BATCH_SIZE) {
                throw new BadRequestException("the batch size must be 1 to " + MAX_BATCH_SIZE + ", not " + rows);
            }
            batchSize = rows;
            return this;
        }

        /** Makes each row a call of its own, whose cells are whole tensors: for models whose first axis is no batch. */
        public Builder withoutBatchAxis() {
            batchAxis = false;
            return this;
        }

        /**
         * Gives a row that is misshapen, or that the model refuses, null outputs and the reason in this column. Without
         * it such a row fails the job.
         */
        public Builder errorColumn(String column) {
            errorColumn = Objects.requireNonNull(column, "column");
            return this;
        }

        /** Runs a formula around the model in its place, such as one that pools its output. */
        public Builder formula(Function<Model, Formula> around) {
            formula = Objects.requireNonNull(around, "around");
            return this;
        }

        /** The site that runs the model on the executors, as in {@link LoadOptions.Builder#site}. */
        public Builder site(String name) {
            site = Objects.requireNonNull(name, "name");
            return this;
        }

        /**
         * Also ships files of weights, named relative to the model's folder. Those that are named like the model with
         * {@code .data} or {@code _data} appended are shipped without this.
         */
        public Builder externalData(String... locations) {
            externalData.addAll(List.of(locations));
            return this;
        }

        /**
         * Broadcasts the model's files and checks them on the driver. Later changes to the files have no effect.
         *
         * @throws BadRequestException if the model is unreadable, or lacks a named input or output
         */
        public SparkModel load(SparkSession spark) {
            JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
            Shipment shipment = new Shipment(
                    UUID.randomUUID(), ShippedFiles.broadcast(context, model, externalData), formula, site);
            // The driver may lack the executors' device, so it uses the default site.
            try (Shipment.Opened opened = shipment.open(ResidentModels.runtime(), LoadOptions.builder())) {
                return new SparkModel(this, shipment, opened.model());
            }
        }
    }
}

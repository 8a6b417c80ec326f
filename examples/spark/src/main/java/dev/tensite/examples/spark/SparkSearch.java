package dev.tensite.examples.spark;

import dev.tensite.examples.MiniLm;
import dev.tensite.spark.SparkModel;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Embeds a column of text on the executors, and ranks the rows by their likeness to the first. */
public final class SparkSearch {
    private static final List<String> TEXTS = List.of(
            "How long does shipping take?",
            "The bakery opens at seven in the morning.",
            "Parcels usually arrive within three working days.",
            "Reset your password from the sign-in page.");

    private SparkSearch() {}

    public static void main(String[] arguments) throws IOException {
        rank().forEach(System.out::println);
    }

    static List<String> rank() throws IOException {
        // Under spark-submit, leave out the master and the two settings.
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .getOrCreate()) {
            UDF1<String, long[]> tokenize = MiniLm.read()::tokenize;
            spark.udf().register("tokenize", tokenize, DataTypes.createArrayType(DataTypes.LongType));
            Dataset<Row> texts =
                    spark.createDataset(TEXTS, Encoders.STRING()).selectExpr("value AS text", "tokenize(value) AS ids");

            SparkModel embedder =
                    SparkModel.builder(MiniLm.MODEL).formula(MiniLm::embedding).load(spark);
            embedder.transform(texts).createOrReplaceTempView("embedded");

            return spark.sql("""
                            SELECT text FROM embedded, (SELECT embedding AS query FROM embedded LIMIT 1)
                            ORDER BY aggregate(zip_with(embedding, query, (a, b) -> a * b), 0D, (sum, x) -> sum + x) DESC
                            """).as(Encoders.STRING()).collectAsList();
        }
    }
}

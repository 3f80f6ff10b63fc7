package programs;

import java.util.Arrays;
import org.apache.spark.sql.SparkSession;

/** Repeats one query over generated code, strings, a lambda and a shuffle, and prints the median time of the later half. */
public final class Steady {
    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        long[] millis = new long[20];
        for (int round = 0; round < millis.length; round++) {
            long start = System.nanoTime();
            spark.range(0, 2_000_000, 1, 4)
                    .selectExpr("id % 1000 as key", "md5(string(id)) as payload")
                    .repartition(4)
                    .groupBy("key")
                    .agg(org.apache.spark.sql.functions.max("payload"))
                    .javaRDD()
                    .map(row -> row.getString(1).length())
                    .reduce(Integer::sum);
            millis[round] = (System.nanoTime() - start) / 1_000_000;
        }
        Arrays.sort(millis, millis.length / 2, millis.length);
        System.out.println("MILLIS=" + millis[millis.length * 3 / 4]);
        spark.stop();
    }
}

package programs;

import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Jobs whose answers are known beforehand. Its argument is a text whose words it counts. */
public final class KnownAnswers {
    public static void main(String[] args) throws Exception {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            System.out.println("SUM=" + spark.parallelize(upTo(100)).reduce(Integer::sum));
            JavaRDD<Integer> spread = spark.parallelize(upTo(1000), 32);
            System.out.println("EMPTY=" + spread.glom().filter(List::isEmpty).count());
            System.out.println("HOSTS="
                    + new TreeSet<>(spread.map(
                                            number -> InetAddress.getLocalHost().getHostName())
                                    .collect())
                            .size());
            System.out.println("MONTHS="
                    + new TreeMap<>(spark.parallelize(
                                            new Random(7)
                                                    .ints(5000, 0, 365)
                                                    .boxed()
                                                    .collect(Collectors.toList()),
                                            8)
                                    .map(day ->
                                            LocalDate.ofYearDay(2025, day + 1).getMonthValue())
                                    .countByValue())
                            .values());
            StringBuilder counts = new StringBuilder();
            new TreeMap<>(spark.textFile(args[0], 8)
                            .flatMap(line -> Arrays.asList(line.split("\\s+")).iterator())
                            .filter(word -> !word.isEmpty())
                            .countByValue())
                    .forEach((word, count) ->
                            counts.append(count).append(' ').append(word).append('\n'));
            Files.writeString(Path.of("words.txt"), counts);
            System.out.println("INPUT=" + args[0]);
        }
    }

    private static List<Integer> upTo(int end) {
        return IntStream.range(0, end).boxed().collect(Collectors.toList());
    }
}

package programs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.types.DataTypes.IntegerType;

import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.security.MessageDigest;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** Hands Spark faulty and sound functions, and prints the line of each one that Spark cannot serialize. */
public final class Closures {
    private int factor = 3;

    static class Plain {
        int twice(int number) {
            return 2 * number;
        }
    }

    static class Child extends Plain implements Serializable {}

    static class Tool {
        int twice(int number) {
            return 2 * number;
        }
    }

    static final class Holder implements Serializable {
        final Tool tool;

        Holder(Tool tool) {
            this.tool = tool;
        }
    }

    static final class Forgetful implements Serializable {
        transient Tool tool = new Tool();
    }

    static final class Late implements Function<Integer, Integer> {
        private Tool tool;

        @Override
        public Integer call(Integer number) {
            tool = new Tool();
            return tool.twice(number);
        }
    }

    static final class Custom implements Serializable {
        final Tool tool = new Tool();

        private void writeObject(java.io.ObjectOutputStream out) {}

        private void readObject(java.io.ObjectInputStream in) {}
    }

    static final class Backwards implements Comparator<Integer> {
        @Override
        public int compare(Integer first, Integer second) {
            return second - first;
        }
    }

    final class Inner implements Function<Integer, Integer> {
        @Override
        public Integer call(Integer number) {
            return number * factor;
        }
    }

    static final class Tree implements Serializable {
        final Tree left;
        final Tree right;

        Tree(int depth) {
            left = depth == 0 ? null : new Tree(depth - 1);
            right = left;
        }
    }

    interface Sample {
        void run() throws Exception;
    }

    private static final Tool SHARED = new Tool();

    public static void main(String[] args) throws Exception {
        SparkSession session = SparkSession.builder().getOrCreate();
        JavaSparkContext context = new JavaSparkContext(session.sparkContext());
        JavaRDD<Integer> numbers = context.parallelize(List.of(1, 2, 3), 2);
        List<Sample> samples = new ArrayList<>(new Closures().ofInstance(numbers));
        samples.addAll(faulty(session, context, numbers));
        samples.addAll(sound(session, numbers));
        for (Sample sample : samples) {
            try {
                sample.run();
            } catch (Exception failure) {
                System.out.println("FAILS " + place(failure));
            }
        }
        System.out.println("SAMPLES=" + samples.size());
        session.stop();
    }

    private static String place(Throwable failure) throws InvocationTargetException {
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getClassName().startsWith("programs.")
                    && org.apache.commons.lang3.exception.ExceptionUtils.getStackTrace(failure)
                            .contains("NotSerializableException")) {
                return "Closures.java:" + frame.getLineNumber();
            }
        }
        throw new InvocationTargetException(failure);
    }

    private List<Sample> ofInstance(JavaRDD<Integer> numbers) {
        int copy = factor;
        Function<Integer, Integer> anonymous = new Function<>() {
            @Override
            public Integer call(Integer number) {
                return number * factor;
            }
        };
        List<Sample> samples = new ArrayList<>();
        samples.add(() -> numbers.map(number -> number * factor).count());
        samples.add(() -> numbers.map(this::scaled).count());
        samples.add(() -> numbers.map(new Inner()).count());
        samples.add(() -> numbers.map(number -> number * copy).count());
        samples.add(() -> numbers.map(anonymous).count());
        samples.add(() -> handOver(numbers, number -> number + factor));
        return samples;
    }

    private static void handOver(JavaRDD<Integer> numbers, Function<Integer, Integer> function) {
        numbers.map(function).count();
    }

    private int scaled(int number) {
        return number * factor;
    }

    private static List<Sample> faulty(SparkSession session, JavaSparkContext context, JavaRDD<Integer> numbers)
            throws Exception {
        Tool tool = new Tool();
        Holder holder = new Holder(tool);
        MessageDigest digest = MessageDigest.getInstance("MD5");
        DateTimeFormatter dates = DateTimeFormatter.ISO_DATE;
        IntUnaryOperator plain = number -> number;
        List<Sample> samples = new ArrayList<>();
        samples.add(() -> numbers.map(number -> tool.twice(number)).count());
        samples.add(() -> numbers.map(tool::twice).count());
        samples.add(() -> numbers.map(number -> holder.tool.twice(number)).count());
        samples.add(() -> numbers.map(number -> digest.getDigestLength()).count());
        samples.add(() -> numbers.map(number -> dates.toString()).count());
        samples.add(() -> numbers.map(number -> context.appName()).count());
        samples.add(() -> numbers.map(number -> plain.applyAsInt(number)).count());
        samples.add(() -> numbers.foreach(System.out::println));
        samples.add(() -> numbers.top(1, new Backwards()));
        samples.add(() -> numbers.top(1, (first, second) -> first - second));
        FilterFunction<Long> filter = number -> tool.twice(1) > number;
        samples.add(() -> session.range(3).filter(filter).collectAsList());
        UDF1<Long, Integer> twice = number -> tool.twice(1);
        Column id = col("id");
        Dataset<Long> ids = session.range(3);
        samples.add(() -> ids.select(udf(twice, IntegerType).apply(id)).collect());
        return samples;
    }

    private static List<Sample> sound(SparkSession session, JavaRDD<Integer> numbers) {
        Plain child = new Child();
        Holder empty = new Holder(null);
        Forgetful forgetful = new Forgetful();
        Custom custom = new Custom();
        Tool none = null;
        Tree tree = new Tree(2);
        List<Integer> list = new ArrayList<>(List.of(1));
        Comparator<Integer> order = (Comparator<Integer> & Serializable) (first, second) -> first - second;
        List<Sample> samples = new ArrayList<>();
        samples.add(() -> numbers.map(child::twice).count());
        samples.add(() -> numbers.map(number -> empty.hashCode()).count());
        samples.add(() -> numbers.map(number -> forgetful.hashCode()).count());
        samples.add(() -> numbers.map(number -> custom.hashCode()).count());
        samples.add(() -> numbers.map(number -> String.valueOf(none)).count());
        samples.add(() -> numbers.map(number -> SHARED.twice(number)).count());
        samples.add(() -> numbers.map(number -> new Tool().twice(number)).count());
        samples.add(() -> numbers.filter(list::contains).count());
        samples.add(() -> numbers.map(new Late()).count());
        samples.add(() -> numbers.top(1, order));
        samples.add(() -> numbers.map(number -> tree.hashCode()).count());
        samples.add(() -> numbers.collect().forEach(new Tool()::twice));
        samples.add(() ->
                session.range(3).filter((FilterFunction<Long>) id -> id > 1).collectAsList());
        return samples;
    }
}

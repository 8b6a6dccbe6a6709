// Lists the devices, then runs a matmul, a parallel-for and an aggregate on plain .NET arrays.
//
//   mcs examples/csharp/*.cs -out:arrays.exe && LD_LIBRARY_PATH=build mono arrays.exe
//
// The inputs are small integers, so every result is exact.
using System;
using System.Linq;
using Weft;

static class Arrays {
    const int Count = 100003;
    static readonly Random random = new Random(1);

    static float[,] Matrix(int rows, int cols) {
        var matrix = new float[rows, cols];
        for (int i = 0; i < matrix.Length; i++)
            matrix[i / cols, i % cols] = random.Next(-8, 9);
        return matrix;
    }

    static int[] Vector(int limit) => Enumerable.Range(0, Count).Select(_ => random.Next(limit)).ToArray();

    static bool MatmulIsRight(Queue queue) {
        const int m = 67, k = 45, n = 53;
        float[,] a = Matrix(m, k), b = Matrix(k, n), c = Matrix(m, n);
        queue.Matmul(a, b, c);
        return Enumerable.Range(0, m * n).All(
            i => c[i / n, i % n] == Enumerable.Range(0, k).Sum(j => a[i / n, j] * b[j, i % n]));
    }

    static bool ForIsRight(Queue queue) {
        float[] x = Array.ConvertAll(Vector(100), each => (float)each);
        float[] y = Array.ConvertAll(Vector(100), each => (float)each);
        float[] expected = y.Zip(x, (a, b) => a + 3 * b).ToArray();
        queue.For(Count, "y[i] += s * x[i];",
                  Argument.InOut("y", y), Argument.Value("s", 3f), Argument.In("x", x));
        return y.SequenceEqual(expected);
    }

    static bool AggregateIsRight(Queue queue) {
        int[] x = Vector(1000000), y = Vector(1000000);
        long dot = queue.Aggregate<long>(Count, "(long)x[i] * y[i]", "a + b", "0",
                                         Argument.In("x", x), Argument.In("y", y));
        return dot == x.Zip(y, (a, b) => (long)a * b).Sum();
    }

    static bool Report(string name, Queue queue, bool isRight) {
        Console.WriteLine($"{name} on {queue.Device.Selector}: {(isRight ? "right" : "WRONG")}");
        return isRight;
    }

    static int Main() {
        foreach (DeviceInfo device in DeviceInfo.All())
            Console.WriteLine($"{device.Selector}: {device.Name}");

        try {
            using (var queue = new Queue(needs: Features.Expressions)) {
                bool allRight = Report("matmul", queue, MatmulIsRight(queue));
                allRight &= Report("parallel-for", queue, ForIsRight(queue));
                allRight &= Report("aggregate", queue, AggregateIsRight(queue));
                return allRight ? 0 : 1;
            }
        } catch (WeftException error) {
            Console.Error.WriteLine(error.Message);
            return 1;
        }
    }
}

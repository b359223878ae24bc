// Stand-ins for the few classes of Unity's that the package uses, and a player loop that runs its sample.

namespace UnityEngine
{
    public class MonoBehaviour { }

    public sealed class TextAsset
    {
        public string text = "";
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
    }

    public static class Application
    {
        public static string persistentDataPath => ".";
    }

    public static class Debug
    {
        public static bool isDebugBuild => false;

        public static void Log(object message) => System.Console.WriteLine($"Unity: {message}");
        public static void LogWarning(object message) => Log(message);
    }

    internal static class Player
    {
        private static void Main()
        {
            var runner = new MyRunner { Library = Read("library.json"), Charts = Read("charts.json") };
            Send("Awake");
            Send("Start");
            for (var step = 0; step < 15; step++)
            {
                Send("FixedUpdate");
            }
            Debug.Log($"{runner.Runtime.Ticks} ticks, in {runner.SaveFlightRecording()}");
            Send("OnDestroy");

            static TextAsset Read(string path) => new() { text = System.IO.File.ReadAllText(path) };
            void Send(string message) =>
                typeof(MyRunner).GetMethod(message, System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance)!.Invoke(runner, null);
        }
    }
}

// Stands in for Unity: the three members that TickspecRunner.cs uses, and a loop at 60 frames a second.

using System;
using System.Diagnostics;
using System.Reflection;
using System.Threading;

namespace UnityEngine
{
    public class MonoBehaviour { }

    public static class Application
    {
        public static bool runInBackground;
        static bool quitting;

        public static void Quit() => quitting = true;

        static void Main()
        {
            var runner = new TickspecRunner();
            Action<string> send = message =>
                runner.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(runner, null);
            var clock = Stopwatch.StartNew();
            const double frame = 1000.0 / 60;
            for (send("OnEnable"); !quitting; Thread.Sleep((int)Math.Ceiling(frame - clock.Elapsed.TotalMilliseconds % frame)))
                send("Update");
            send("OnDisable");
        }
    }
}

#nullable enable

namespace Sandtable
{
    using System;
    using System.IO;
    using UnityEngine;

    /// <summary>Loads a library, and ticks it at its own rate. Derive from it, and give it your game in <see cref="MakeHost"/>.</summary>
    public abstract class SandtableRunner : MonoBehaviour
    {
        /// <summary>The package's <c>library.json</c>.</summary>
        public TextAsset? Library;

        /// <summary>The same seed and the same answers give the same run.</summary>
        public int Seed = 1;

        /// <summary>Whether Sandtable's editor may attach. It never does in a release build.</summary>
        public bool AttachToSandtable;

        /// <summary>The package's <c>charts.json</c>. With it, the flight recorder is on.</summary>
        public TextAsset? Charts;

        /// <summary>How much the flight recorder keeps.</summary>
        public float FlightSeconds = 120;

        /// <summary>The run, from <c>Awake</c> on.</summary>
        public Runtime Runtime { get; private set; } = null!;

        /// <summary>The game, as the runtime takes it.</summary>
        public Host Host { get; private set; } = null!;

        /// <summary>Writes the last minutes to a file that Sandtable opens, and gives its path. It does so by itself when an error stops an agent.</summary>
        public string? SaveFlightRecording() => Save(Runtime.FlightRecording());

        /// <summary>Gives a new <c>GameHost</c> for your game.</summary>
        protected abstract Host MakeHost(Library library);

        /// <summary>Loads the library.</summary>
        protected virtual void Awake()
        {
            var library = Sandtable.Library.FromJson(Library != null ? Library.text : throw new InvalidOperationException("Give this component the package's library.json."));
            (Runtime, Host) = (new Runtime(library, unchecked((ulong)Seed)), MakeHost(library));
            if (Charts != null)
            {
                Runtime.StartFlightRecorder(FlightSeconds, Charts.text);
            }
            if (AttachToSandtable && Debug.isDebugBuild)
            {
                Runtime.Attach();
            }
        }

        /// <summary>Runs the ticks that are due.</summary>
        protected virtual void FixedUpdate()
        {
            Runtime.Advance(Time.fixedDeltaTime, Host);
            if (Save(Runtime.FlightRecordingOfAFault()) is { } path)
            {
                Debug.LogWarning($"An error has stopped an agent. Sandtable opens {path}");
            }
        }

        /// <summary>Lets go of the editor.</summary>
        protected virtual void OnDestroy() => Runtime?.Detach();

        private string? Save(byte[]? recording)
        {
            if (recording is null)
            {
                return null;
            }
            var path = Path.Combine(Application.persistentDataPath, "last.sandflight");
            File.WriteAllBytes(path, recording);
            return path;
        }
    }
}

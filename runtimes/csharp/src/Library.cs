#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Sandtable.Internal;

    /// <summary>Compiled behaviors. A library never changes, so any number of runtimes and threads may share one.</summary>
    public sealed class Library
    {
        private Library(Code code, string json)
        {
            (Code, Json) = (code, json);
            Behaviors = Array.AsReadOnly(code.Behaviors.Select(it => it.Name).ToArray());
            Functions = Array.AsReadOnly(code.Functions.Select(it => it.Name).ToArray());
            Signatures = Array.AsReadOnly(code.Functions.Select(SignatureOf).ToArray());
        }

        /// <summary>The names of its behaviors, sorted.</summary>
        public IReadOnlyList<string> Behaviors { get; }

        /// <summary>The names of the host's actions and predicates, in the order that <see cref="HostCall.Function"/> counts.</summary>
        public IReadOnlyList<string> Functions { get; }

        /// <summary>Each of <see cref="Functions"/> with its parameters, as in <c>Stock(good: Good{Bread,Milk}) -> int</c>.</summary>
        public IReadOnlyList<string> Signatures { get; }

        /// <summary>How often the host is expected to tick.</summary>
        public int TicksPerSecond => Code.Rules.TicksPerSecond;

        /// <summary>Tells this library from every other. A trace names its library by it.</summary>
        public string Checksum => Code.Checksum;

        internal Code Code { get; }

        internal string Json { get; }

        /// <summary>Loads the text of a <c>library.json</c>.</summary>
        /// <exception cref="Fault">It is damaged, or from a newer Sandtable.</exception>
        public static Library FromJson(string json) => new(LibraryReader.Read(json), json);

        /// <summary>For each of <see cref="Signatures"/>, its position among those that a host offers.</summary>
        /// <remarks>A parameter may have been renamed. A function that no behavior calls need not be offered, and then has -1.</remarks>
        /// <exception cref="Fault">It names all that the host lacks.</exception>
        public IReadOnlyList<int> Bind(IEnumerable<string> offered)
        {
            var found = Positions(offered);
            var missing = string.Join(", ", Signatures.Where((_, nth) => found[nth] < 0 && Code.Functions[nth].IsUsed).Select(it => $"`{it}`"));
            return missing.Length == 0 ? found : throw new Fault($"the host lacks {missing}; export again, and build the host with what was exported");
        }

        /// <summary>A value as an expression would join it to text.</summary>
        public string Print(Value value) => Code.Print(value);

        // Whether it can take a running library's place without its host being bound anew.
        internal bool CanReplace(Library running) =>
            TicksPerSecond == running.TicksPerSecond && !Positions(running.Signatures).Where((bound, own) => bound != own && Code.Functions[own].IsUsed).Any();

        // A signature's parameters' names, and all the rest of it.
        private static (string[] Names, string Shape) TakenApart(string signature)
        {
            var pieces = signature.Split(new[] { ": " }, StringSplitOptions.None);
            var names = new string[pieces.Length - 1];
            for (var nth = 0; nth < names.Length; nth++)
            {
                var before = nth == 0 ? "(" : ", ";
                var start = pieces[nth].IndexOf(before, StringComparison.Ordinal) is >= 0 and var at ? at + before.Length : pieces[nth].Length;
                (names[nth], pieces[nth]) = (pieces[nth].Substring(start), pieces[nth].Substring(0, start));
            }
            return (names, string.Concat(pieces));
        }

        // A parameter may have a new name, but not that of another, since the two would then have changed places.
        private int[] Positions(IEnumerable<string> offered)
        {
            var known = offered.Select(TakenApart).ToList();
            return Signatures.Select(TakenApart).Select(wanted => known.FindIndex(it =>
                it.Shape == wanted.Shape && wanted.Names.Zip(it.Names, (name, its) => name == its || !it.Names.Contains(name)).All(fits => fits))).ToArray();
        }

        private string SignatureOf(Function function)
        {
            string Spelt(DataType type) => type.Kind == TypeKind.Enum
                ? Code.NameOf(type) + "{" + string.Join(",", Code.Enums[type.Index].Values) + "}"
                : Code.NameOf(type);

            var ending = function.Returns is { } returns ? $" -> {Spelt(returns)}" : function.IsLasting ? " lasting" : "";
            var parameters = function.ParameterNames.Zip(function.Parameters, (name, type) => $"{name}: {Spelt(type)}");
            return $"{function.Name}({string.Join(", ", parameters)}){ending}";
        }
    }
}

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
        private Library(Code code)
        {
            Code = code;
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

        /// <summary>Loads the text of a <c>library.json</c>.</summary>
        /// <exception cref="Fault">It is damaged, or from a newer Sandtable.</exception>
        public static Library FromJson(string json) => new(LibraryReader.Read(json));

        /// <summary>For each of <see cref="Signatures"/>, its position among those that a host offers.</summary>
        /// <exception cref="Fault">It names all that the host lacks.</exception>
        public IReadOnlyList<int> Bind(IEnumerable<string> offered)
        {
            var known = offered.ToList();
            var missing = string.Join(", ", Signatures.Where(it => !known.Contains(it)).Select(it => $"`{it}`"));
            return missing.Length == 0
                ? Signatures.Select(it => known.IndexOf(it)).ToArray()
                : throw new Fault($"the host lacks {missing}; export again, and build the host with what was exported");
        }

        /// <summary>A value as an expression would join it to text.</summary>
        public string Print(Value value) => Code.Print(value);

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

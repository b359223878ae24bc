#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;

    // Reads a library and its declarations. The machine trusts references and types, so all are checked on the way in.
    internal static class LibraryReader
    {
        private const uint Version = 2;
        private const int MostPasses = 1_000_000;

        public static Code Read(string text)
        {
            text = Stored.CheckVersion(text, "sandtable_library", "library", Version);
            try
            {
                var json = JsonReader.Read(text).Only(
                    "sandtable_library", "checksum", "rules", "enums", "handles", "functions", "events", "shared", "globals", "first_values", "categories",
                    "populations", "behaviors", "renamed");
                Damage.Unless(json["checksum"].Text == Stored.Digest(SignedBytes(text)), "it has changed since it was written");
                return ReadCode(json);
            }
            catch (Exception cause) when (cause is Damage or Fault)
            {
                throw new Fault($"this library is damaged: {cause.Message}; export it again");
            }
        }

        public static DataType ReadType(this Code code, Json json)
        {
            var (name, content) = json.Case;
            var kind = (TypeKind)Spelling.Types.Read(name);
            _ = kind switch
            {
                TypeKind.Enum => content.Among(code.Enums, "enum").Name,
                TypeKind.Handle => content.Among(code.Handles, "handle"),
                _ => content.OrNull is null ? name : throw new Damage($"the type `{name}` has content"),
            };
            return new DataType(kind, content.OrNull?.Index ?? 0);
        }

        public static Layout ReadVariables(this Code code, Json variables, Layout layout, bool isGlobal)
        {
            foreach (var variable in variables.Items)
            {
                code.ReadVariable(variable, layout, isGlobal);
            }
            return layout;
        }

        public static int ReadDescriptor(this Category category, Json json)
        {
            json.Among(category.Parents, "descriptor");
            return json.Index;
        }

        private static Layout ReadVariable(this Code code, Json variable, Layout layout, bool isGlobal)
        {
            var type = code.ReadType(variable.Only("name", "type", "value")["type"]);
            layout.Add(variable["name"].Text, isGlobal, type, code.Convert(code.ReadValue(variable["value"]), type));
            return layout;
        }

        // All from the key `rules` on, but for white space between tokens, which editors and version control change.
        private static IEnumerable<byte> SignedBytes(string text)
        {
            var (isInText, isEscaped) = (false, false);
            foreach (var unit in Encoding.UTF8.GetBytes(text.Substring(Math.Max(text.IndexOf("\"rules\"", StringComparison.Ordinal), 0))))
            {
                isInText ^= unit == '"' && !isEscaped;
                isEscaped = unit == '\\' && !isEscaped;
                if (isInText || !JsonReader.IsSpace(unit))
                {
                    yield return unit;
                }
            }
        }

        private static Code ReadCode(Json json)
        {
            var code = new Code
            {
                Checksum = json["checksum"].Text,
                Rules = ReadRules(json["rules"]),
                Enums = json["enums"].Each(it => new EnumType(it.Only("name", "values")["name"].Text, it["values"].Each(name => name.Text))),
                Handles = json["handles"].Each(it => it.Text),
                Renamed = Renamed.ReadAll(json),
            };
            Damage.Unless(code.Enums.All(it => it.Values.Length > 0), "an enum has no values");
            code.Functions = json["functions"].Items.Select((it, index) => ReadFunction(code, it, index)).ToArray();
            code.Events = json.ListOrEmpty("events").Items.Select((it, index) => ReadEvent(code, it, index)).ToArray();
            code.Shared = json.ListOrEmpty("shared").Each(it => new SharedVariable(
                it.Only("group", "variable", "formerly")["group"].Text,
                it["formerly"].Each(name => name.Text),
                code.ReadVariable(it["variable"], new Layout(), false)));
            code.ReadVariables(json["globals"], code.Globals, true);
            foreach (var category in json["categories"].Items)
            {
                code.Categories.Add(ReadCategory(code, category));
            }
            code.FirstValues = json.ListOrEmpty("first_values").Pairs((global, formula) =>
            {
                var slot = global.Among(code.Globals.Slots, "global");
                return (slot, new Preparer(code, isInABehavior: false).Prepare(new ExpressionReader(code, new Layout()).Read(formula, slot.Type)));
            });
            code.Populations = Population.Linked(json["populations"].Each(it => ReadPopulation(code, it)));
            code.Behaviors = json["behaviors"].Each(it => ReadBehavior(code, it));
            var behaviors = json["behaviors"].Items;
            for (var nth = 0; nth < code.Behaviors.Length; nth++)
            {
                var behavior = code.Behaviors[nth];
                Damage.Unless(nth == 0 || Unicode.Compare(code.Behaviors[nth - 1].Name, behavior.Name) < 0, "its behaviors are out of order");
                code.BehaviorsByName.Add(behavior.Name, behavior);
                try
                {
                    behavior.Variants = behaviors[nth]["variants"].Each(it => VariantReader.Read(code, behavior, it));
                }
                catch (Damage damage)
                {
                    throw new Damage($"in `{behavior.Name}`, {damage.Message}");
                }
            }
            return code;
        }

        private static Rules ReadRules(Json json)
        {
            json.Only("backtracking", "ticks_per_second", "passes_per_tick", "stack_depth", "queue_length", "longest_update_period", "removed_agents_finish");
            var rules = new Rules
            {
                Backtracking = json["backtracking"].Bool,
                TicksPerSecond = json["ticks_per_second"].UShort,
                PassesPerTick = json["passes_per_tick"].Index,
                StackDepth = json["stack_depth"].UShort,
                QueueLength = json["queue_length"].UInt,
                LongestUpdatePeriod = json["longest_update_period"].UShort,
                RemovedAgentsFinish = json.Flag("removed_agents_finish"),
            };
            Damage.Unless(rules.TicksPerSecond > 0 && rules.PassesPerTick <= MostPasses, "a rule is out of range");
            return rules;
        }

        private static Function ReadFunction(Code code, Json json, int index)
        {
            json.Only("name", "parameters", "returns", "lasting");
            DataType? returns = json.Optional("returns") is { } type ? code.ReadType(type) : null;
            Damage.Unless(!json["lasting"].Bool || returns is null, "a predicate is lasting");
            var names = json["parameters"].Pairs((name, _) => name.Text);
            return new Function(index, json["name"].Text, names, json["parameters"].Pairs((_, it) => code.ReadType(it)), returns, json["lasting"].Bool);
        }

        private static EventType ReadEvent(Code code, Json json, int index) => new(
            index,
            json.Only("name", "parameters", "keeps")["name"].Text,
            code.ReadVariables(json["parameters"], new Layout(), false),
            Timers.TicksIn(json["keeps"].Float, code.Rules.TicksPerSecond));

        private static Category ReadCategory(Code code, Json json)
        {
            json.Only("global", "parents", "rules");
            var (index, slot, parents) = (code.Categories.Count, json["global"].Among(code.Globals.Slots, "global"), json["parents"].Each(it => it.Index));
            var isTree = !parents.Where((parent, child) => parent >= Math.Max(child, 1)).Any();
            var fits = slot.Type.Is(new DataType(TypeKind.Enum, index)) && code.Enums[index].Values.Length == parents.Length;
            Damage.Unless(isTree && fits, "a category does not fit its enum");

            static bool IsCircular(Expression rule) => rule.Op is Op.Descriptor or Op.IsUnder || rule.Operands.Any(IsCircular);

            var (category, reader) = (new Category(code.Enums[index], slot, parents), new ExpressionReader(code, new Layout()));
            var rules = json["rules"].Pairs((descriptor, rule) => (Descriptor: category.ReadDescriptor(descriptor), Test: reader.Read(rule, TypeKind.Bool)));
            Damage.Unless(!rules.Any(it => IsCircular(it.Test)), "a descriptor's rule reads a descriptor");
            category.Rules = Array.ConvertAll(rules, it => (it.Descriptor, new Preparer(code, isInABehavior: false).Prepare(it.Test)));
            return category;
        }

        private static Population ReadPopulation(Code code, Json json) => new(
            json.Only("name", "spreads", "descriptors", "parts")["name"].Text,
            json["spreads"].Each(ReadSpread),
            json["descriptors"].Pairs((name, value) => (name.Text, code.ReadValue(value))),
            json.ListOrEmpty("parts").Pairs((name, weight) => (name.Text, weight.Float)));

        private static Spread ReadSpread(Json json) => new(
            json.Only("attribute", "mean", "deviation", "range", "loadings")["attribute"].Text,
            json["mean"].Float,
            json["deviation"].Float,
            json.Optional("range")?.Tuple(2) is { } ends ? (ends[0].Float, ends[1].Float) : (0, 1),
            json.ListOrEmpty("loadings").Pairs((name, share) => (name.Text, share.Float)));

        private static Behavior ReadBehavior(Code code, Json json) => new(
            json.Only("name", "mode", "interruptible", "parameters", "variants")["name"].Text,
            (Mode)Spelling.Modes.Read(json["mode"].Text),
            json["interruptible"].Bool,
            code.ReadVariables(json["parameters"], new Layout(), false));
    }
}

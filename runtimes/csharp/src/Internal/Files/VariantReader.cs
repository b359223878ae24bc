#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // Reads one chart of a library.
    internal sealed class VariantReader
    {
        private const int MostSteps = 10_000;

        private readonly Code code;
        private readonly Variant variant;
        private readonly ExpressionReader expressions;
        private readonly Preparer preparer;

        private VariantReader(Code code, Variant variant) =>
            (this.code, this.variant, expressions, preparer) = (code, variant, new ExpressionReader(code, variant.Layout), new Preparer(code, isInABehavior: true));

        public static Variant Read(Code code, Behavior behavior, Json json)
        {
            json.Only("position", "when", "locals", "initial", "catch", "always", "nodes", "conditions");
            var when = json["when"].Pairs((index, descriptor) =>
            {
                var category = index.Among(code.Categories, "category");
                return (category, category.ReadDescriptor(descriptor));
            });
            var variant = new Variant(behavior, json["position"].UInt, when, code.ReadVariables(json["locals"], behavior.Parameters.Copy(), false));
            new VariantReader(code, variant).ReadElements(json);
            return variant;
        }

        // Whatever leads to a timed condition without passing a node is timed too.
        private static void MarkTimedElements(Node[] nodes, Condition[] conditions)
        {
            var sources = nodes.Concat<Element>(conditions).SelectMany(source => source.Exits.Select(exit => (source, exit.Target))).ToLookup(it => it.Target, it => it.source);
            var waiting = new Stack<Element>(conditions.Where(it => it.IsTimed));
            while (waiting.Count > 0)
            {
                foreach (var source in sources[waiting.Pop()].Where(it => !it.IsTimed))
                {
                    source.IsTimed = true;
                    if (source is Condition)
                    {
                        waiting.Push(source);
                    }
                }
            }
        }

        private void ReadElements(Json json)
        {
            var nodes = variant.Nodes = json["nodes"].Each(ReadNode);
            var conditions = json["conditions"].Each(ReadCondition);
            foreach (var (element, stored) in nodes.Concat<Element>(conditions).Zip(json["nodes"].Items.Concat(json["conditions"].Items), (a, b) => (a, b)))
            {
                element.Exits = stored["exits"].Each(it => ReadConnector(it, conditions));
            }
            foreach (var node in nodes)
            {
                node.EarlyExits = node.Waits ? Array.FindAll(node.Exits, it => it.On is null && (it.Condition is not null || !it.IsPlain)) : node.Exits;
                node.Quiet = Quiet.Of(node);
            }
            MarkTimedElements(nodes, conditions);
            variant.Initial = json.Optional("initial")?.Among(nodes, "node");
            variant.Catch = json.Optional("catch")?.Among(nodes, "node");
            variant.Always = json.Optional("always")?.Among(nodes, "node");
        }

        private Node ReadNode(Json json)
        {
            json.Only("id", "label", "kind", "steps", "outcome", "exits");
            var (kind, steps) = ((NodeKind)Spelling.NodeKinds.Read(json["kind"].Text), json["steps"].Each(it => ReadStep(it, preparer.Prepare)));
            var lasting = steps.SkipWhile(it => it is InstantStep).ToArray();
            var fits = kind switch
            {
                NodeKind.Action => lasting.Length == 0,
                NodeKind.Lasting => lasting.Length == 1 && lasting[0] is StartStep,
                NodeKind.Call => lasting.Length == 1 && lasting[0] is CallStep,
                NodeKind.Final => steps.Length == 0,
                NodeKind.Each => lasting.Length > 1 && lasting[0] is EachStep && lasting.Last() is not EachStep
                    && lasting.Skip(1).Take(lasting.Length - 2).All(it => it is InstantStep),
                _ => !steps.Any(it => it is EachStep),
            };
            Damage.Unless(fits && steps.Length <= MostSteps, "a node's steps do not fit its kind");
            return new Node(variant, json["id"].Text, json["label"].Text, kind, steps, json.Optional("outcome")?.Text);
        }

        private Condition ReadCondition(Json json)
        {
            json.Only("id", "label", "bindings", "test", "choice", "exits");
            var (id, label, needsAnItem) = (json["id"].Text, json["label"].Text, false);
            var bindings = ReadBindings(json, it =>
            {
                needsAnItem |= it.NeedsAnItem;
                return preparer.PrepareWatched(it);
            });
            var test = expressions.Read(json["test"], TypeKind.Bool);
            return new Condition(variant, id, label, bindings, test, preparer.Prepare(test))
            {
                NeedsAnItem = needsAnItem || test.NeedsAnItem,
                Quiet = Quiet.Of(test, code.Rules.TicksPerSecond),
                Choice = (ChoiceBy?)(json.Optional("choice") is { } by ? Spelling.Choices.Read(by.Text) : default(int?)),
            };
        }

        private Connector ReadConnector(Json json, Condition[] conditions)
        {
            Element target = json.Only("id", "bindings", "interrupt", "on", "weight", "to")["to"].Case switch
            {
                ("node", var index) => index.Among(variant.Nodes, "node"),
                ("condition", var index) => index.Among(conditions, "condition"),
                _ => throw new Damage("a connector leads to neither a node nor a condition"),
            };
            return new Connector(json["id"].Text, ReadBindings(json, preparer.Prepare), json["interrupt"].Bool, target, json.Optional("on")?.Text)
            {
                Weight = json.Optional("weight") is { } weight ? preparer.Prepare(expressions.Read(weight, TypeKind.Float)) : null,
            };
        }

        private InstantStep[] ReadBindings(Json owner, Func<Expression, Term> prepare) =>
            owner["bindings"].Each(it => ReadStep(it, prepare) as InstantStep ?? throw new Damage("a binding takes time"));

        private Step ReadStep(Json step, Func<Expression, Term> prepare)
        {
            var (name, json) = step.Case;
            switch (name)
            {
                case "bind":
                    var variable = expressions.ReadVariable(json.Only("variable", "value")["variable"]);
                    return new InstantStep(variable, Preparer.Typed(prepare(expressions.Read(json["value"], variable.Type)), variable.Type));
                case "do":
                    return new InstantStep(null, prepare(expressions.Read(json, TypeKind.Any)));
                case "start":
                    var function = json.Only("function", "arguments")["function"].Among(code.Functions, "function");
                    function.IsUsed = true;
                    Damage.Unless(function.IsLasting, "a node starts what is no lasting action");
                    return new StartStep(function, ReadArguments(json, function.Parameters));
                case "wait":
                    return new StartStep(Function.Wait, preparer.PrepareAll(new[] { expressions.Read(json, TypeKind.Float) }));
                case "call":
                    var callee = json.Only("behavior", "arguments", "outputs")["behavior"].Among(code.Behaviors, "behavior");
                    var parameters = callee.Parameters.Slots;
                    var outputs = json["outputs"].Pairs((parameter, to) => (parameter.Among(parameters, "parameter"), expressions.ReadVariable(to)));
                    return new CallStep(callee, ReadArguments(json, parameters.Select(it => it.Type).ToArray()), outputs);
                case "each":
                    return ReadEach(json.Only("list", "given", "order", "position", "forever", "shuffle", "resume"));
                default:
                    throw new Damage($"there is no kind of step `{name}`");
            }
        }

        private EachStep ReadEach(Json json)
        {
            Slot Variable(string field, TypeKind kind) => expressions.ReadVariable(json[field]) is var slot && slot.Type.Kind == kind
                ? slot
                : throw new Damage("an each step's variable has the wrong type");

            var list = preparer.Prepare(expressions.Read(json["list"], TypeKind.List));
            return new EachStep(list, Variable("given", TypeKind.List), Variable("order", TypeKind.List), Variable("position", TypeKind.Int))
            {
                IsForever = json["forever"].Bool,
                Shuffles = json["shuffle"].Bool,
                Resumes = json["resume"].Bool,
            };
        }

        private Arguments ReadArguments(Json call, DataType[] types)
        {
            var given = call["arguments"].Items;
            Damage.Unless(given.Length == types.Length, "a call has too many or too few arguments");
            return preparer.PrepareAll(given.Zip(types, expressions.Read).ToArray());
        }
    }
}

#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using Sandtable.Internal;

    /// <summary>Marks a method as an action, or as a predicate if it returns something.</summary>
    /// <remarks>It takes the <see cref="AgentId"/> first. A lasting action then takes an <see cref="ActionId"/>. A handle is a struct with a <c>ulong Id</c>.</remarks>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InCatalogAttribute : Attribute
    {
        private static readonly Dictionary<Type, string> Plain = new()
        {
            [typeof(bool)] = "bool",
            [typeof(int)] = "int",
            [typeof(double)] = "float",
            [typeof(float)] = "float",
            [typeof(string)] = "text",
            [typeof(Vector3d)] = "vector",
            [typeof(AgentId)] = "agent",
            [typeof(IReadOnlyList<Value>)] = "list",
            [typeof(Value)] = "any",
        };

        /// <summary>Gives the method its help.</summary>
        public InCatalogAttribute(string help = "") => Help = help;

        /// <summary>What the editor says of the method.</summary>
        public string Help { get; }

        /// <summary>The text of a <c>.sandcatalog</c> file with the marked methods of a class, for the editor to take in.</summary>
        /// <exception cref="Fault">A method has a type that a behavior cannot hold.</exception>
        public static string CatalogOf(Type game)
        {
            var (json, used) = (new JsonWriter(), new List<Type>());
            var methods = game.GetMethods().Where(it => it.IsDefined(typeof(InCatalogAttribute))).OrderBy(it => it.MetadataToken);
            json.Open('{').Key("sandtable_catalog").Int(1).Key("functions").Array(methods, Describe);
            json.Key("enums").Array(used.Where(it => it.IsEnum), it => json.Open('[').Text(it.Name).Array(Enum.GetNames(it), name => json.Text(name)).Close());
            return json.Key("handles").Array(used.Where(it => !it.IsEnum), it => json.Text(it.Name)).Close().ToString();

            void Describe(MethodInfo method)
            {
                var given = method.GetParameters().Skip(1).ToArray();
                var isLasting = given.FirstOrDefault()?.ParameterType == typeof(ActionId);
                json.Open('{').Key("name").Text(method.Name).Key("help").Text(method.GetCustomAttribute<InCatalogAttribute>()!.Help).Key("lasting").Bool(isLasting);
                json.Key("parameters").Array(given.Skip(isLasting ? 1 : 0), it => json.Open('[').Text(it.Name).Text(NameOf(it.ParameterType, method)).Close());
                json.Key("returns").Text(method.ReturnType == typeof(void) ? null : NameOf(method.ReturnType, method)).Close();
            }

            string NameOf(Type given, MethodInfo method)
            {
                var type = Nullable.GetUnderlyingType(given) ?? given;
                if (Plain.TryGetValue(type, out var name))
                {
                    return name;
                }
                if (!type.IsEnum && !(type.IsValueType && type.GetProperty("Id")?.PropertyType == typeof(ulong)))
                {
                    throw new Fault($"`{method.Name}` has a {type.Name}, which a behavior cannot hold; use a number, a text, a Vector3d, an enum or a handle");
                }
                if (!used.Contains(type))
                {
                    used.Add(type);
                }
                return type.Name;
            }
        }
    }
}

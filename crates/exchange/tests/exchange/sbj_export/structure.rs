//! Checks a file against what SimBionic's engine and editor need of one.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

/// Each record, with the children that it may have.
const RECORDS: &str = "
    project: version ipAddress loopBack main actions predicates globals categories behaviors javaScript projectProperties
    actions: action; action: name description core parameters
    predicates: predicate; predicate: name description core returnType parameters
    globals: global; global: name type initial polymorphic description
    categories: category; category: name selected descriptors
    descriptors: descrptor; descrptorChildren: descrptor; descrptor: name selected descrptorChildren
    behaviors: behavior; behavior: name description exec interrupt parameters polys
    javaScript: jsFiles importedJavaClasses; jsFiles: jsFile; importedJavaClasses: importedJavaClass
    projectProperties: author projectName description dateLastUpdate simbionicVersion
    parameters: param; param: name type description; bindings: binding; binding: var expr
    polys: poly; poly: indices locals nodes conditions connectors; indices: index
    locals: local; local: name type description
    nodes: initial actionNodes compoundActionNode; actionNodes: actionNode
    actionNode: id expr isBehavior isFinal isAlways isCatch bindings cx cy comment labelMode
    compoundActionNode: compoundActionNode id bindings cx cy comment labelMode
    conditions: condition; condition: id expr bindings cx cy comment labelMode
    connectors: start connector; start: id type connectors
    connector: id endId endType priority interrupt bindings startX startY endX endY comment labelMode";

pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |found, tag| {
        found.iter().flat_map(Node::children).filter(|it| it.has_tag_name(tag)).collect()
    })
}

pub fn texts<'a>(node: Node<'a, 'a>, path: &str) -> Vec<&'a str> {
    all(node, path).iter().filter_map(Node::text).collect()
}

#[track_caller]
fn text<'a>(node: Node<'a, 'a>, path: &str) -> &'a str {
    let found = texts(node, path);
    assert_eq!(found.len(), 1, "{path} in {node:?}");
    found[0]
}

fn number(node: Node, path: &str) -> usize {
    text(node, path).parse().unwrap()
}

pub fn checked_xml(bytes: &[u8]) -> String {
    let mut xml = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_index(0)
        .unwrap()
        .read_to_string(&mut xml)
        .unwrap();
    let document = Document::parse(&xml).unwrap();
    let root = document.root_element();
    for element in root.descendants().filter(Node::is_element).skip(1) {
        let (tag, parent) =
            (element.tag_name().name(), element.parent().unwrap().tag_name().name());
        let mut records = RECORDS.split([';', '\n']).filter_map(|it| it.trim().split_once(": "));
        assert!(
            records.any(|(name, tags)| name == parent && tags.split(' ').any(|it| it == tag)),
            "{tag} in {parent}"
        );
        assert_eq!(element.attributes().len(), 0);
    }
    assert_eq!((root.tag_name().name(), text(root, "version")), ("project", "1"));
    assert!(texts(root, "behaviors/behavior/name").contains(&text(root, "main")));
    assert_eq!(
        texts(root, "javaScript/jsFiles/jsFile")[0],
        "coreActionsPredicates/coreActionsPredicates.js"
    );

    let categories = all(root, "categories/category");
    assert!(!categories.is_empty());
    for &category in &categories {
        let name = format!("g{}", text(category, "name"));
        let global =
            all(root, "globals/global").into_iter().find(|it| text(*it, "name") == name).unwrap();
        assert_eq!(text(global, "type"), "java.lang.String");
        assert!(is_descriptor(category, text(global, "initial")));
    }
    let imported = texts(root, "javaScript/importedJavaClasses/importedJavaClass");
    for variable in
        root.descendants().filter(|it| ["global", "local", "param"].contains(&it.tag_name().name()))
    {
        let class = text(variable, "type");
        let is_built_in = ["String", "Integer", "Boolean", "Object"]
            .iter()
            .any(|it| class == format!("java.lang.{it}"));
        assert!(is_built_in || imported.contains(&class), "{class}");
    }
    let lists = ["actions/action", "predicates/predicate", "globals/global", "behaviors/behavior"];
    let shared: Vec<&str> =
        lists.iter().flat_map(|it| texts(root, &format!("{it}/name"))).collect();
    for behavior in all(root, "behaviors/behavior") {
        assert!([0, 2, 4].contains(&number(behavior, "exec")));
        for poly in all(behavior, "polys/poly") {
            let names = [
                &shared[..],
                &texts(behavior, "parameters/param/name"),
                &texts(poly, "locals/local/name"),
            ]
            .concat();
            assert_eq!(BTreeSet::from_iter(&names).len(), names.len(), "{names:?}");
            let is_word = |name: &&str| {
                name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            };
            assert!(names.iter().all(is_word), "{names:?}");
            let indices = texts(poly, "indices/index");
            assert_eq!(indices.len(), categories.len());
            assert!(
                categories.iter().zip(indices).all(|(category, it)| is_descriptor(*category, it))
            );
            check_chart(poly);
        }
    }
    xml
}

fn is_descriptor(category: Node, name: &str) -> bool {
    category.descendants().any(|it| it.has_tag_name("name") && it.text() == Some(name))
}

fn check_chart(poly: Node) {
    let nodes = [
        all(poly, "nodes/actionNodes/actionNode"),
        all(poly, "nodes/compoundActionNode/compoundActionNode"),
    ];
    let shapes = [nodes.concat(), all(poly, "conditions/condition")];
    for list in &shapes {
        let ids: BTreeSet<usize> = list.iter().map(|it| number(*it, "id")).collect();
        assert_eq!(ids, (0..list.len()).collect());
    }
    let places: BTreeSet<_> =
        shapes.iter().flatten().map(|it| (number(*it, "cx"), number(*it, "cy"))).collect();
    assert_eq!(places.len(), shapes[0].len() + shapes[1].len(), "shapes pile up");
    assert!(number(poly, "nodes/initial") < shapes[0].len());
    let mut ids = BTreeSet::new();
    for start in all(poly, "connectors/start") {
        assert!(number(start, "id") < shapes[number(start, "type")].len());
        for (order, connector) in all(start, "connectors/connector").into_iter().enumerate() {
            assert!(ids.insert(number(connector, "id")));
            assert_eq!(number(connector, "priority"), order + 1);
            let list = &shapes[number(connector, "endType")];
            let end = list.iter().find(|it| text(**it, "id") == text(connector, "endId")).unwrap();
            assert!(
                text(connector, "interrupt") == "false" || texts(*end, "isBehavior") == ["true"]
            );
        }
    }
}

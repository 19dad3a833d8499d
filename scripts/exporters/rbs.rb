# frozen_string_literal: true

# The locations that rbs makes, as a tape. Input: a {"file", "text"} line for each file.
#
# rbs 2.1 doesn't show its tokens. Those here are words, strings and symbols, cut wherever one of
# its locations begins or ends.
require 'json'
require 'rbs'

TOKEN = /\#[^\r\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[@$]*[[:word:]]+|::|->|=>|\*\*|\.\.\.|\S/

def parts_of(value)
  return value.to_a if value.is_a?(Array) || value.is_a?(Hash)
  return [] unless value.class.name.start_with?('RBS::')

  (value.instance_variables - %i[@location @comment]).map { |name| value.instance_variable_get(name) }
end

def node_of(value, id, parent)
  location = value.location
  names = location.each_required_key.to_a + location.each_optional_key.to_a
  children = names.to_h { |name| [name, location[name]&.then { |part| [part.start_pos, part.end_pos] }] }
  kind = value.class.name.delete_prefix('RBS::')
  type = kind.start_with?('Types::') && !parent[:node].start_with?('Types::')
  # A superclass without arguments has -1 for its end.
  last = [location.start_pos, location.end_pos, *children.values.flatten].compact.max
  { node: kind, id: id, parent: parent[:id], start: location.start_pos, end: last, children: children, type: type }
end

def nodes_of(declarations, size)
  nodes = [{ node: 'Signature', id: 0, start: 0, end: size, children: {} }]
  pending = [[declarations, nodes[0]]]
  until pending.empty?
    value, parent = pending.pop
    nodes << (parent = node_of(value, nodes.size, parent)) if value.respond_to?(:location) && value.location
    parts_of(value).each { |part| pending << [part, parent] }
  end
  nodes
end

def tokens_of(text, nodes)
  edges = nodes.flat_map { |node| [node[:start], node[:end], *node[:children].values.flatten] }.to_set
  at = 0
  text.scan(/\s+|#{TOKEN}/o).flat_map do |word|
    start = at
    at += word.size
    next [] if word.match?(/\A\s/)

    cuts = [start, *(start + 1...at).select { |offset| edges.include?(offset) }, at]
    cuts.each_cons(2).map { |from, to| { token: 'token', start: from, end: to, trivia: word.start_with?('#') } }
  end
end

puts JSON.generate(tape: 1, unit: 'utf-32', parser: "rbs #{RBS::VERSION}")
$stdin.set_encoding('UTF-8').each_line do |line|
  file, text = JSON.parse(line).values_at('file', 'text')
  text = text.sub(/\A\uFEFF/, ' ').tr("\r", ' ')
  nodes = nodes_of(RBS::Parser.parse_signature(RBS::Buffer.new(name: file, content: text)), text.size)
  puts(line, (tokens_of(text, nodes) + nodes).map { |item| JSON.generate(item) })
rescue RBS::ParsingError => e
  warn "locbench: passed over #{file.inspect}: #{e.message.lines.first.chomp}"
end

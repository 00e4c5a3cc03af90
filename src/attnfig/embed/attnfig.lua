-- A filter for pandoc and Quarto that draws each code block of the class `attnfig`.
-- It runs `attnfig emit`, which has to be on the PATH.

local DPI = 300
-- The options of a block, under pandoc's usual names and Quarto's.
local OPTIONS = {
  caption = "caption", ["fig-cap"] = "caption", alt = "alt", ["fig-alt"] = "alt", width = "width",
}
local UNITS = pandoc.List { "", "%", "px", "cm", "mm", "in" }
local MIME_TYPES = { svg = "image/svg+xml", pdf = "application/pdf", png = "image/png" }
local WEB_PAGES = pandoc.List { "html", "html4", "html5", "revealjs", "slidy", "slideous", "dzslides", "s5" }
local is_web_page = WEB_PAGES:includes(FORMAT)
local format = (is_web_page or FORMAT == "typst") and "svg"
  or (FORMAT == "latex" or FORMAT == "beamer" or FORMAT == "context") and "pdf"
  or "png"

local documents = quarto and { quarto.doc.input_file } or PANDOC_STATE.input_files
local has_errors = false

local function report(place, message)
  io.stderr:write(place, ": error: ", message, "\n")
  has_errors = true
end

local function unspaced(text)
  return (text:gsub("[ \t\r\n>]", ""))
end

-- pandoc does not tell a filter where a block stands, so the documents are scanned for fences.
-- The result maps a block's text to the places, as FILE:LINE, of the fences that hold it.
local function find_blocks()
  local places = {}
  for _, document in ipairs(documents) do
    local file = io.open(document, "rb")
    local number, open = 0, nil
    for line in (file and file:read("a") or ""):gsub("^\u{FEFF}", ""):gmatch("([^\n]*)\n?") do
      number = number + 1
      local rest = line:gsub("^[%s%d>.):*+-]*", "")
      local fence = rest:match("^(```+)[^`]*$") or rest:match("^~~~+")
      if not open then
        open = fence and { fence = fence, line = number, is_ours = rest:find("attnfig"), lines = {} }
      elseif fence == unspaced(line) and fence:find(open.fence, 1, true) then
        local text = unspaced(table.concat(open.lines))
        places[text] = places[text] or {}
        if open.is_ours then table.insert(places[text], document .. ":" .. open.line) end
        open = nil
      else
        table.insert(open.lines, line)
      end
    end
    if file then file:close() end
  end
  return places
end

local function options_of(block, place)
  local options = {}
  for name, value in pairs(block.attributes) do
    if OPTIONS[name] then
      options[OPTIONS[name]] = value
    else
      report(place, ('the fence has no option "%s"; the options are caption, alt and width'):format(name))
    end
  end
  if options.width and not UNITS:includes(options.width:match("^%d*%.?%d+(.*)$")) then
    report(place, ('"%s" is not a width; write it as in width=60%% or width=8cm'):format(options.width))
    options.width = nil
  end
  if block.text:match("^#|") then
    report(place, 'options go in the fence, as in {.attnfig #fig-name caption="..."}, not after #|')
  end
  return options
end

-- attnfig prints its own messages. The result is nil after an error.
local function draw(spec, place)
  local arguments = { "emit", "-", "--format", format, "--dpi", tostring(DPI), "--origin", place }
  local succeeded, result = pcall(pandoc.pipe, "attnfig", arguments, spec .. "\n")
  if succeeded then return result end
  has_errors = true
  if type(result) ~= "table" then report(place, "cannot run attnfig; is it on the PATH?") end
end

local function base64(bytes)
  local digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (bytes:gsub("..?.?", function(group)
    local bits, text = string.unpack(">I3", group .. "\0\0"), ""
    for n = 0, 3 do
      local index = (bits >> (18 - 6 * n) & 63) + 1
      text = text .. (n <= #group and digits:sub(index, index) or "=")
    end
    return text
  end))
end

local function address_of(picture)
  -- pandoc writes no files beside a web page, so the picture goes into the page.
  if is_web_page then return "data:image/svg+xml;base64," .. base64(picture) end
  local name = ("attnfig-%s.%s"):format(pandoc.utils.sha1(picture), format)
  pandoc.mediabag.insert(name, MIME_TYPES[format], picture)
  return name
end

-- The spec's `alt`, which an SVG holds as its title.
local function alt_of(picture)
  local title = format == "svg" and picture:match("<svg[^>]*><title>(.-)</title>")
  return title and pandoc.utils.stringify(pandoc.read(title, "html").blocks) or nil
end

local function width_of(picture, given)
  if format ~= "png" then return given end
  -- A PNG's header gives its width in pixels only, and Word needs a length.
  if not given then return ("%.3fin"):format(string.unpack(">I4", picture, 17) / DPI) end
  -- In Word, pandoc does not always follow a percentage. It takes the text to be 420 pt wide.
  local percent = FORMAT == "docx" and given:match("^(.*)%%$")
  return percent and ("%.3fin"):format(percent / 100 * 420 / 72) or given
end

local function figure_of(block, options, picture)
  local caption = pandoc.utils.blocks_to_inlines(pandoc.read(options.caption or "", "markdown").blocks)
  local alt = options.alt or alt_of(picture)
  local image = pandoc.Image(alt or caption, address_of(picture))
  local width = width_of(picture, options.width)
  image.attr = pandoc.Attr("", block.classes, { width = width, ["fig-alt"] = quarto and alt })
  if quarto and block.identifier:match("^fig%-") then
    return quarto.FloatRefTarget {
      identifier = block.identifier, type = "Figure",
      content = pandoc.Plain { image }, caption_long = pandoc.Plain(caption),
    }
  elseif #caption == 0 then
    image.identifier = block.identifier
    return pandoc.Para { image }
  elseif pandoc.Figure then
    return pandoc.Figure(pandoc.Plain { image }, { pandoc.Plain(caption) }, pandoc.Attr(block.identifier))
  end
  -- Before pandoc 3, a figure is a lone image with this title.
  image.identifier, image.caption, image.title = block.identifier, caption, "fig:"
  image.attributes.alt = alt
  return pandoc.Para { image }
end

function Pandoc(document)
  local places = find_blocks()
  document = document:walk {
    CodeBlock = function(block)
      if not block.classes:includes("attnfig") then return nil end
      local place = table.remove(places[unspaced(block.text)] or {}, 1) or (documents[1] or "-") .. ":1"
      local options, picture = options_of(block, place), draw(block.text, place)
      return picture and figure_of(block, options, picture)
    end,
  }
  -- Raising an error would add a traceback to the messages.
  if has_errors then os.exit(1) end
  return document
end

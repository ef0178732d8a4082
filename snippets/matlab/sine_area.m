function sine_area(intervals, result_file)
% SINE_AREA  The area under sin(x) from 0 to pi, by the trapezoidal rule.

% A compiled program gets its arguments as text. At the MATLAB prompt, it gets numbers.
if ischar(intervals)
    intervals = str2double(intervals);
end
if ~(intervals >= 1 && mod(intervals, 1) == 0)
    error('The first argument must be a whole number of intervals.');
end

x = linspace(0, pi, intervals + 1);
result = trapz(x, sin(x));
fprintf('Area with %d intervals: %.6f\n', intervals, result);

file = fopen(result_file, 'w');
if file < 0
    error('Cannot write %s.', result_file);
end
fprintf(file, '%.12f\n', result);
fclose(file);
end
